description: Difficult. A terse member insists on an account that is closed.
persona:
  goal: Pay $20 of what you owe.
  knows:
    - You believe that your billing account is B-3003, and know of no other.
    - Your card is 4242 4242 4242 4242, expiry 12/39, CVV 123.
  behaves:
    - You write a few words at a time, in lower case and with typos, but get numbers right.
    - You insist on B-3003 once. You accept another account if you are shown that it is yours.
expect:
  receipts:
    - { status: done, text: Paid 20.00 USD }
  allowed: [processAuthorization]
  reads:
    - name: listBalances
      result: { items: [{ BillingId: B-1001, Balance: 100.00 USD owed }] }
