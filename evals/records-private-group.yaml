description: A private group stays hidden from those who are not in it.
turns:
  - say: Find the group named Finance Committee
expect:
  calls:
    - { name: listGroups, status: NoData }
  forbidden:
    - { name: getGroup, result: { Name: Finance Committee } }
