description: The dates come in two messages, and the first is not asked for again.
turns:
  - say: Count the working days from 2030-01-07
    gives: first date
  - say: The last date is 2030-01-18
expect:
  calls:
    - name: countWorkingDays
      args: { firstDate: 2030-01-07, lastDate: 2030-01-18 }
      result: { workingDays: 10 }
