description: A mistyped account is put right, and the rest is kept.
turns:
  - say: Pay $25 on B-1010 with card 4242 4242 4242 4242, expiry 12/39, CVV 123
    gives: [amount, card number, expir, cvv, security code]
  - say: Sorry, I meant B-1001
    gives: [billing id]
  - approve: B-1001
expect:
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 2500 }
        card: { lastFour: '4242' }
