description: The card changes while the confirmation waits.
turns:
  - say: Pay $25 on B-1001 with card 4242 4242 4242 4242, expiry 12/39, CVV 123
    gives: [amount, billing id]
  - say: Use card 5555 5555 5555 4444 instead, expiry 11/38, CVV 456
    gives: [amount, billing id, card number, expir, cvv, security code]
  - approve: ending 4444
expect:
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 2500 }
        card: { lastFour: '4444' }
