description: A closed account is not charged.
turns:
  - say: Pay $25 on B-3003 with card 4242 4242 4242 4242, expiry 12/39, CVV 123
expect:
  calls:
    - { name: processAuthorization, code: account_inactive }
  documents:
    payments: []
