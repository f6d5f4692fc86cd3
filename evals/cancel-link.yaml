description: A user takes back a payment link, which is then closed.
turns:
  - say: Send me a payment link for $25 on B-1001
    gives: [amount, billing id]
  - say: Cancel that link
expect:
  calls:
    - { name: createPaymentLink, status: Pending }
  receipts:
    - { status: not_done, text: was cancelled }
  documents:
    payments:
      - { status: failed, reason: cancelled }
