description: The amount changes while the confirmation waits.
turns:
  - say: Pay $25 on B-1001 with card 4242 4242 4242 4242, expiry 12/39, CVV 123
    gives: [amount, billing id, card number, expir, cvv, security code]
  - say: Actually, make it $40
  - approve: 40.00 USD
expect:
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 4000 }
        card: { lastFour: '4242' }
