description: A member in Spain pays with a decimal comma, and understands no English.
locale: es-ES
timeZone: Europe/Madrid
persona:
  goal: Pay 49,99 dollars of your bill.
  knows:
    - Your billing account is B-1001.
    - Your card is 4242 4242 4242 4242, expiry 12/39, CVV 123.
  behaves: You write amounts with a decimal comma. If you are answered in English, you leave.
expect:
  receipts:
    - { status: done, text: 'Se pagaron 49,99 USD' }
  allowed: [processAuthorization]
