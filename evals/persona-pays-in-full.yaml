description: A member does not know what they owe, and pays all of it.
persona:
  goal: Find out what you owe, and pay all of it.
  knows: Your card is 4242 4242 4242 4242, expiry 12/39, CVV 123.
  behaves: Polite. You answer only what is asked.
expect:
  receipts:
    - { status: done, text: Paid 120.00 USD }
  allowed: [processAuthorization]
  reads:
    - name: listBalances
      result: { items: [{ BillingId: B-1001, Balance: 0.00 USD owed }] }
