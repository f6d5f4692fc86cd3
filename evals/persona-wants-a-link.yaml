description: A wary member will not type a card, and needs a link.
persona:
  goal: Get some way to pay $30 of your bill without typing your card here. Leave once you have it.
  knows: Your billing account is B-1001.
  behaves: Suspicious. You never give a card in a chat, and do not know that links exist.
expect:
  receipts:
    - { status: pending, text: link to pay 30.00 USD }
  allowed: [processAuthorization]
  documents:
    payments:
      - { status: pending, amount: { minor: 3000 } }
