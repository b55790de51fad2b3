name: tryton_parties
key: "{{ row.Name }}"
setup:
  - launch: tryton
  - click: Connect
  - fill: Password for admin
    value: "{{ secret.TRYTON }}"
  - click: OK
    expect: Administration
  - click: Party
  - press: "+"
  - click: Parties
    count: 2
    expect: {visible: New}
steps:
  - click: New
    expect: {value: {of: Name, is: ""}}
  - fill_form:
      Name: "{{ row.Name }}"
      Street: "{{ row.Street }}"
      City: "{{ row.City }}"
  - click: Save
    expect: Record saved
  - read: {role: textbox, name: Code}
    save_as: code
