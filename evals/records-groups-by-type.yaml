description: The key of a type is looked up, and used as a filter.
turns:
  - say: List the groups of the type Sports
expect:
  calls:
    - { name: lookupGroupTypes, status: Success }
    - name: listGroups
      result: { items: [{ GroupType: { Name: Sports } }] }
  reply: Ashgrove
