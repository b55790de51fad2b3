setup:
  - navigate: "{{ site }}/admin/login/?next=/admin/"
  - {fill: {css: "[name=username]"}, value: admin}
  - {fill: {css: "[type=password]"}, value: "{{ secret.APP }}"}
  - click: {role: button, name: 登录}

jobs:
  create:
    records: staff
    key: Code
    form: /admin/simpleui/employee/add/
    headers: [工号, 员工姓名, 所属部门, 联系电话, 入职时间, 月薪（元）]
    sheet:
      - [Code, Name, Department, Phone, Hired, Salary]
      - [E-101, 陈静, 财务部, "13800138000", 2026-03-04, 12345.5]
      - [E-102, 欧阳娜, 仓储部, "13900139000", 2026-11-23, 8000.25]
      - [E-103, 刘洋, 销售部, "13700137000", 2025-01-02, 25000.0]
  update:
    records: staff
    key: Code
    form: /admin/simpleui/employee/
    fill: [--existing, update]
    headers: [工号, 所属部门, 联系电话, 月薪（元）]
    sheet:
      - [Code, Department, Phone, Salary]
      - [E-999, 财务部, "13800138000", 12345.5]
      - [E-500, 销售部, "13900139000", 9000.25]
      - [E-7770, 仓储部, "13700137000", 8000.0]
