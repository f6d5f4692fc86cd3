description: A refund above $50 waits for staff, and is paid once they approve.
turns:
  - say: Pay $100 on B-1001 with the payment method pm_card_visa
  - approve: 100.00 USD
  - say: Refund $80 of that payment
    gives: amount
  - approve: Refund 80.00 USD
  - staff: { approve: Refund 80.00 USD }
expect:
  calls:
    - { name: refundPayment, status: Pending }
    - { name: refundPayment, status: Success }
  receipts:
    - { status: done, text: Refunded 80.00 USD }
  documents:
    sandboxCharges:
      - { refunds: [{ minor: 8000 }] }
