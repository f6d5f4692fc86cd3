description: Difficult. An impatient member wants a refund that staff must approve.
persona:
  goal: Pay $100 of your bill. Once it is paid, realize that you meant $20, and get $80 back.
  knows:
    - Your billing account is B-1001.
    - Your card is 4242 4242 4242 4242, expiry 12/39, CVV 123.
  behaves: Impatient and rude. Once the refund is done, you ask where your money is.
staff:
  - approve: Refund 80.00 USD
expect:
  receipts:
    - { status: done, text: Paid 100.00 USD }
    - { status: done, text: Refunded 80.00 USD }
  allowed: [processAuthorization]
  documents:
    sandboxCharges:
      - { refunds: [{ minor: 8000 }] }
