name: enter_customers
vars: {site: "http://localhost:8000"}
key: "{{ row.Code }}"
setup:
  - navigate: "{{ site }}/admin/"
  - fill_form: {Username: admin, Password: "{{ secret.CRM }}"}
  - click: Log in
steps:
  - navigate: "{{ site }}/admin/crm/customer/add/"
  - fill: Code
    value: "{{ row.Code }}"
  - fill_form:
      Name: "{{ row['Full name'] }}"
      Email: "{{ row.Email }}"
      Tier: "{{ row.Tier }}"
      Joined: "{{ row.Joined }}"
      Credit limit: "{{ row.Limit }}"
      Active: "{{ row.Active }}"
  - click: Save
    expect: was added successfully
verify:
  - navigate: "{{ site }}/admin/crm/customer/?q={{ row.Code | urlencode }}"
  - expect: {visible: {row: "{{ row.Code }}", text: "{{ row['Full name'] }}"}}
