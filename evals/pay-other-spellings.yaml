description: The same details, as other people write them.
turns:
  - say: pay 1,250.00 dollars on b-1001, card 4242-4242-4242-4242 exp 12/2039 security code 123
    gives: [amount, billing id, card number, expir, cvv, security code]
  - approve: 1,250.00 USD
expect:
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 125000 }
        card: { lastFour: '4242' }
