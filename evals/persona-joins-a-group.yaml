description: A member describes a group without knowing its name, and joins it.
persona:
  goal: Join the group that goes running in Cedar Hill.
  knows: You accept dues of up to $15 on your bill, but will pay nothing today.
  behaves: Chatty. You do not know what the group is called.
expect:
  receipts:
    - { status: done, text: joined Cedar Hill Running Club }
  reads:
    - name: listBalances
      result: { items: [{ BillingId: B-1001, Balance: 130.00 USD owed }] }
