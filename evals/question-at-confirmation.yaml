description: A question during the confirmation is answered, the user is asked again, and types yes.
turns:
  - say: Pay $25 on B-1001 with the payment method pm_card_visa
    gives: [amount, billing id]
  - say: Is there a fee?
  - say: 'yes'
expect:
  receipts:
    - { status: done, text: Paid 25.00 USD }
  documents:
    payments:
      - { status: succeeded, amount: { minor: 2500 } }
