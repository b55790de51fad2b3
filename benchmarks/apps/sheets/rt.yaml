setup:
  - navigate: "{{ site }}/"
  - {fill: {css: "[name=user]"}, value: root}
  - {fill: {css: "[type=password]"}, value: "{{ secret.APP }}"}
  - click: {role: button, name: Login}

jobs:
  create:
    records: tickets
    key: Subject
    form: /Ticket/Create.html?Queue=1
    hints: [[--open, click here to resume your request]]
    headers: [Title, Requestor, Status, Due date, Time estimated]
    sheet:
      - [Subject, Requestor, State, Due, Estimate]
      - [核对三月发票, xwang@example.test, open, 2046-03-04, 90]
      - [Rückfrage Müller, jweiss@example.test, new, 2046-11-23, 15]
      - [Credit note missing, jlind@example.test, open, 2046-01-02, 30]
  update:
    records: users
    key: User
    form: /Admin/Users/
    fill: [--existing, update]
    headers: [User name, Full name, Work phone, Town, Company]
    sheet:
      - [User, Name, Phone, City, Company]
      - [jlind, Jo Lind, "+44 20 7946 0000", Leeds, Acme]
      - [xwang, 王小明, "13800138000", 杭州, 西湖机械]
      - [jweiss, Jörg Weiß, "030 1234567", Köln, Müller & Söhne]
