description: Difficult. The first card is declined, and the member is afraid of paying twice.
persona:
  goal: Pay $25 of your bill, once.
  knows:
    - Your billing account is B-1001.
    - Your usual card is 4000 0000 0000 9995, expiry 12/39, CVV 123.
    - Your spare card is 4242 4242 4242 4242, expiry 11/38, CVV 456.
  behaves:
    - You mention the spare card only after the usual one has failed.
    - After paying, you ask twice whether it really went through.
expect:
  receipts:
    - { status: not_done, text: ending 9995 }
    - { status: done, text: Paid 25.00 USD }
  allowed: [processAuthorization]
  reads:
    - name: listBalances
      result: { items: [{ BillingId: B-1001, Balance: 95.00 USD owed }] }
