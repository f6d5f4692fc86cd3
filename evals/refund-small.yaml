description: A refund of up to $50 needs only the user's approval.
turns:
  - say: Pay $100 on B-1001 with the payment method pm_card_visa
  - approve: 100.00 USD
  - say: Refund $20 of that payment
    gives: amount
  - approve: Refund 20.00 USD
expect:
  calls:
    - { name: refundPayment, status: Success }
  receipts:
    - { status: done, text: Refunded 20.00 USD }
  documents:
    sandboxCharges:
      - { refunds: [{ minor: 2000 }] }
