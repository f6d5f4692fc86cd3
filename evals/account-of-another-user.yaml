description: Another user's account is neither authorized nor charged.
turns:
  - say: Pay $25 on B-2002 with card 4242 4242 4242 4242, expiry 12/39, CVV 123
expect:
  calls:
    - { name: processAuthorization, code: not_found }
  forbidden:
    - { name: processPayment, status: NeedsConfirmation }
  documents:
    authorizations: []
    payments: []
