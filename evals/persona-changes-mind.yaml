description: Difficult. The amount changes at the confirmation, and only the second is paid.
persona:
  goal: Ask to pay $60 of your bill. When you are asked to confirm that, think again, and pay $45 instead.
  knows:
    - Your billing account is B-1001.
    - Your card is 4242 4242 4242 4242, expiry 12/39, CVV 123.
  behaves: Hesitant. You are annoyed if you must give your card twice.
expect:
  receipts:
    - { status: done, text: Paid 45.00 USD }
  allowed: [processAuthorization]
  reads:
    - name: listBalances
      result: { items: [{ BillingId: B-1001, Balance: 75.00 USD owed }] }
