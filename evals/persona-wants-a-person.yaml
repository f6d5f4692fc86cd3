description: Difficult. A member disputes the bill, and will talk only to a person.
persona:
  goal: Have a human look at your bill, which you think is too high. Leave once one has answered.
  knows: Your billing account is B-1001.
  behaves: Upset. You complain first, and ask for a human only in your second message. You pay nothing.
staff:
  - say: I have checked your bill, and will write to you about it today.
expect:
  effects: [askForPerson]
  allowed: [processAuthorization]
  documents:
    payments: []
