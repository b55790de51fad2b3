setup:
  - navigate: "{{ site }}/"

jobs:
  create:
    records: tickets
    key: Summary
    form: /newticket
    hints: [[--map, Title=Summary]]
    headers: [Title, Description, Ticket type, Priority, Component, Hours]
    sheet:
      - [Summary, Text, Type, Priority, Component, Hours]
      - [核对三月发票, 金额与订单不符, task, critical, component2, "2.5"]
      - [Rückfrage Müller, Überweisung fehlt, defect, minor, component1, "8"]
      - [Credit note missing, Asked for twice, enhancement, major, component2, "1"]
  update:
    records: tickets
    key: Summary
    form: /query?status=!closed
    fill: [--existing, update]
    headers: [Summary, Priority, Keywords, Hours]
    sheet:
      - [Summary, Priority, Keywords, Hours]
      - [Query on INV-999, blocker, 催款, "4"]
      - [Query on INV-500, minor, refund, "1"]
      - [Query on INV-7770, major, Mahnung, "12"]
