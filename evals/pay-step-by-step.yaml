description: Each detail has a message of its own.
turns:
  - say: I want to pay my bill
  - say: B-1001
    gives: [billing id]
  - say: $49.99
    gives: [amount]
  - say: 4242 4242 4242 4242
    gives: [card number]
  - say: 12/39
    gives: [expir]
  - say: CVV 123
    gives: [cvv, security code]
  - approve: 49.99 USD
expect:
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 4999 }
        card: { lastFour: '4242' }
