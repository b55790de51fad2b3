setup:
  - navigate: "{{ site }}/admin/"

jobs:
  create:
    records: shipments
    key: Reference
    form: /admin/shipment/create
    hints: [[--map, Reference no.=Reference]]
    headers: [Reference no., Client, Transport, Date shipped, Weight (kg), Remarks]
    sheet:
      - [Reference, Customer, Mode, Shipped, Weight, Notes]
      - [S-101, 杭州西湖机械有限公司, Sea, 2026-03-04, 1234.5, 易碎]
      - [S-102, Müller & Söhne, Rail, 2026-11-23, 80.25, Rampe 2]
      - [S-103, Acme, Road, 2025-01-02, 25000.0, Call first]
  update:
    records: shipments
    key: Reference
    form: /admin/shipment/list
    fill: [--existing, update]
    hints: [[--map, Reference no.=Reference]]
    headers: [Reference no., Client, Date shipped, Weight (kg)]
    sheet:
      - [Reference, Customer, Shipped, Weight]
      - [S-999, 杭州西湖机械有限公司, 2026-02-01, 1234.5]
      - [S-500, Acme, 2026-02-27, 70.25]
      - [S-7770, Müller & Söhne, 2020-06-15, 100.0]
