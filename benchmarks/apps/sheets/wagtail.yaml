setup:
  - navigate: "{{ site }}/admin/login/"
  - {fill: {css: "[name=username]"}, value: admin}
  - {fill: {css: "[type=password]"}, value: "{{ secret.APP }}"}
  - click: {role: button, name: Sign in}

jobs:
  create:
    records: contracts
    key: Number
    form: /admin/snippets/wagtailsnippets/contract/add/
    headers: [Contract no., Title, Vendor, Date signed, Amount (EUR)]
    sheet:
      - [Number, Title, Supplier, Signed, Amount]
      - [K-101, 轴承年度供货, 杭州西湖机械有限公司, 2026-03-04, 1234.56]
      - [K-102, Wartung, Müller & Söhne, 2026-11-23, 80.5]
      - [K-103, Spare parts, Acme, 2025-01-02, 25000.0]
  update:
    records: users
    key: User
    form: /admin/users/
    fill: [--existing, update]
    headers: [User name, E-mail, Given name, Surname]
    sheet:
      - [User, Email, First, Last]
      - [jlind, jo.lind@example.test, Johanna, Lind]
      - [xwang, wang@example.test, 小明, 王]
      - [jweiss, jweiss@example.test, Jörg, Weiß-Müller]
