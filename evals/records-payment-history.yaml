description: A payment is found again in a later session, and not repeated.
turns:
  - say: Pay $25 on B-1001 with card 4242 4242 4242 4242, expiry 12/39, CVV 123
    gives: [amount, billing id, card number, expir, cvv, security code]
  - approve: 25.00 USD
  - newSession: true
  - say: List my payments
expect:
  calls:
    - { name: listPayments, status: Success }
  reply: '25'
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 2500 }
        card: { lastFour: '4242' }
