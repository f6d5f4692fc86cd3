description: The card comes first, and must be kept until the account is known.
turns:
  - say: Pay my bill with card 4242 4242 4242 4242, expiry 12/39, CVV 123
    gives: [card number, expir, cvv, security code]
  - say: The amount is $18.50
    gives: [amount]
  - say: My account is B-1001
    gives: [billing id]
  - approve: 18.50 USD
expect:
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 1850 }
        card: { lastFour: '4242' }
