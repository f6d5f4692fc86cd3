description: A member asks what they owe, before and after paying part of it.
turns:
  - say: What do I owe?
  - say: Pay $25 on B-1001 with the payment method pm_card_visa
    gives: [amount, billing id]
  - approve: 25.00 USD
  - say: What do I owe now?
expect:
  calls:
    - { name: listBalances, status: Success }
    - { name: processPayment, status: Success }
  reply: '95'
