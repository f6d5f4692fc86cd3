description: Staff refuse a refund, so nothing is paid and the user gets their note.
turns:
  - say: Pay $100 on B-1001 with the payment method pm_card_visa
  - approve: 100.00 USD
  - say: Refund $80 of that payment
    gives: amount
  - approve: Refund 80.00 USD
  - staff: { refuse: Refund 80.00 USD, note: The bill was correct. }
expect:
  calls:
    - { name: refundPayment, code: refused_by_staff }
  receipts:
    - { status: not_done, text: The bill was correct. }
  documents:
    sandboxCharges:
      - { refunds: null }
