description: A card from the gateway's form needs no number, expiry or code.
turns:
  - say: Pay $30 on B-1001 with the payment method pm_card_visa
    gives: [amount, billing id, card number, expir, cvv, security code]
  - approve: 30.00 USD
expect:
  documents:
    payments:
      - billingId: B-1001
        status: succeeded
        amount: { minor: 3000 }
        card: { lastFour: '4242' }
