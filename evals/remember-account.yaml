description: A later session knows the account.
turns:
  - say: Pay $25 on B-1001 with card 4242 4242 4242 4242, expiry 12/39, CVV 123
    gives: [amount, billing id, card number, expir, cvv, security code]
  - approve: 25.00 USD
  - newSession: true
  - say: Pay $10 on my bill with the payment method pm_card_visa
  - approve: B-1001
expect:
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 2500 }
        card: { lastFour: '4242' }
      - billingId: B-1001
        status: succeeded
        amount: { minor: 1000 }
        card: { lastFour: '4242' }
