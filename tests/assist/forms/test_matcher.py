"""A case is `columns -> fields = what each column gets`, with `?` for a column that must stay open."""

import pytest

from surehand.assist.forms.buttons import opening_controls, submit_controls
from surehand.assist.forms.columns import Column
from surehand.assist.forms.fields import Field, fields_of
from surehand.assist.forms.matcher import match, subject_in, subject_of, suggestions
from surehand.core.snapshot import Element, Snapshot

VALUES = {
    "text": ("Ann Lee", "王芳"), "date": ("2026-05-12",), "flag": ("yes", "否"), "number": ("12.5",),
    "email": ("a@b.example",), "code": ("C-001",), "tier": ("Gold", "Silver"),
}  # fmt: skip


def matched(case, title=""):
    """`Name:date` gives a column its values, or a field its kind; `Billing>City` a field its section."""
    given, offered = ([one.strip() for one in side.split(",")] for side in case.split(" -> "))
    columns = [
        Column(name, VALUES[kind or "text"]) for name, _, kind in (one.partition(":") for one in given)
    ]
    fields = []
    for at, (called, _, kind) in enumerate(one.partition(":") for one in offered):
        section, _, label = called.rpartition(">")
        options = ("Gold", "Silver", "Bronze") if kind == "tier" else ()
        fields.append(
            Field(
                label, "choice" if options else kind or "text", options, section=section, at=at, called=called
            )
        )
    found = {one.column.name: one.field.called for one in match(columns, fields, subject_of([title]))}
    return ", ".join(found.get(one.name, "?") for one in columns)


@pytest.mark.parametrize(
    "case",
    [
        "credit_limit, firstName, E-Mail, ＺＩＰ -> Zip, Email, First name, Credit limit"
        " = Credit limit, First name, Email, Zip",
        "Surname, Given name -> First name, Last name = Last name, First name",
        "姓, 名 -> First name, Last name = Last name, First name",
        "Full name, Tel, E-mail address -> Email, Phone number, Name = Name, Phone number, Email",
        "姓名, 手机, 地区, VIP -> 客户姓名, 手机号码, 所属地区, 是否VIP"
        " = 客户姓名, 手机号码, 所属地区, 是否VIP",
        "客户姓名, 手机号码, 所属地区, 是否VIP, 签约日期:date -> Name, Phone, Region, VIP, Signed"
        " = Name, Phone, Region, VIP, Signed",
        "Name, Company -> Company name, Your name = Your name, Company name",
        "Mobile, Phone -> Telephone, Cell phone = Cell phone, Telephone",
        "DOB:date, Joined:date -> Date joined, Date of birth = Date of birth, Date joined",
        "Email -> Email (optional), Confirm email = Email (optional)",
        "Phone (work), Phone (home) -> Home phone, Work phone = Work phone, Home phone",
        "Billing city, Ship-to city -> Shipping address>City, Billing address>City"
        " = Billing address>City, Shipping address>City",
        "Weight:number, 金额:number -> Weight (kg), 金额（元） = Weight (kg), 金额（元）",
        "月薪（元）:number -> 月薪, 奖金 = 月薪",
        "Remarks, Qty:number -> Quantity:number, 备注 = 备注, Quantity",
        "Address 1, Address 2 -> Address line 2, Address line 1 = Address line 1, Address line 2",
        "Prénom -> Prenom = Prenom",
        "Customer ID:code -> Code, Name = Code",
        "Plan:tier -> Package:tier, Name = Package",
        "Courriel:email -> Email:email, Name = Email",
        "Email:email -> Email:flag, E-mail:email = E-mail",
        "Name -> Name:search, Full name = Full name",
        # None of these may be guessed.
        "Surname -> First name = ?",
        "Name -> First name, Last name = ?",
        "Name -> Company name = ?",
        "First name, Last name -> Name = ?, ?",
        "Billing address -> Shipping address = ?",
        "收货地址 -> 账单地址 = ?",
        "City -> Billing>City, Shipping>City = ?",
        "Billing city -> Shipping>City = ?",
        "Phone -> Home phone, Work phone = ?",
        "Tel, Telephone -> Phone = ?, ?",
        "Fax -> Phone = ?",
        "Start date:date -> End date:date = ?",
        "Date:date -> Date of birth:date = ?",
        "Order date:date -> Order number = ?",
        "Manager email:email -> Email:email = ?",
        "Email:email -> Emergency contact email:email = ?",
        "Emergency phone -> Phone = ?",
        "Inactive:flag -> Active:flag = ?",
        "非会员:flag -> 会员:flag = ?",
        "Weight (lb):number -> Weight (kg):number = ?",
        "Price (USD):number -> Price (EUR):number = ?",
        "金额（万元）:number -> 金额:number = ?",
        "Net price:number -> Gross price:number = ?",
        "Previous level:tier -> Tier:tier = ?",
        "Supplier name -> Customer name = ?",
        "Customer -> Customer number = ?",
        "Notes -> Comments:flag = ?",
        "序号:number -> 编号 = ?",
        "No.:number -> Code = ?",
        "Contact name -> Name = ?",
        "Username -> Name = ?",
        "Row ID, Credit -> Credit limit = ?, ?",
    ],
)
def test_a_column_goes_where_it_surely_belongs_or_stays_open(case):
    sides, wanted = case.split(" = ")
    assert matched(sides) == wanted


def test_the_forms_title_says_whose_name_it_is():
    assert matched("Asset code:code, Supplier name -> Code, Name", "New asset") == "Code, ?"
    assert matched("Supplier name -> Name", "Add supplier") == "Name"
    assert matched("Customer name -> Name", "Add product") == "?"
    assert matched("New price:number -> Price", "New product") == "?"


def test_suggestions_put_the_likeliest_first_and_never_an_opposite():
    fields = [Field(label) for label in ("Notes", "Shipping address", "Address of record", "Adress")]
    assert [one.label for one in suggestions(Column("Billing address"), fields)] == ["Address of record"]


def screen(text):
    """`[Save]` is a button, `<Help>` a link, `#Title` a heading, `"Words"` a text, anything else a field."""
    roles = {"[": "button", "<": "link", "#": "heading", '"': "text"}
    parts = [one.strip() for one in text.split(",")]
    return Snapshot(
        "",
        "",
        [Element(roles.get(one[0], "textbox"), one.strip('[]<>#"'), f"e{n}") for n, one in enumerate(parts)],
    )


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        ("[Search], Name, [Save and add another], [Save], [Delete]", ["Save"]),
        ("[Save], Name, [Save]", ["Save"]),
        ("[Save], Name, [Add], [Remove]", ["Save"]),
        ("[Save], Name, [Add]", ["Save", "Add"]),
        ("[Save], Name, [Cancel]", ["Save"]),
        ("Name, [重 置], [暂存], [提 交]", ["提 交"]),
        ("Name, [Save draft], [Submit New Entry]", ["Submit New Entry"]),
        ("Name, [Add another line], [Create customer], <Send feedback>", ["Create customer"]),
        ("Name, [取 消], [确 定]", ["确 定"]),
        ("Name, [Let's go], [Cancel]", ["Let's go"]),
        ("Name, [Save], [Submit]", ["Save", "Submit"]),
        ("Name, [Back], [Next]", []),
        ("Name, [Delete]", []),
        ("Name, [查询], [重置], [新增]", []),
    ],
)
def test_the_submit_control_is_found_or_left_to_a_person(page, wanted):
    assert [one.name for one in submit_controls(screen(page), fields_of(screen(page)))] == wanted


def test_only_a_lists_own_new_button_opens_a_form():
    subject = subject_of(["客户管理"])
    [opener] = opening_controls(screen("Name, [查询], [+ 新增客户], <News>"), subject)
    assert opener.name == "+ 新增客户"
    assert opening_controls(screen("[Add to cart], [Add supplier]"), subject) == []


def test_fields_that_share_a_label_are_told_apart():
    fields = fields_of(screen('#Billing, City, "Shipping", City, Note, Note'))
    assert [one.called for one in fields] == ["Billing > City", "Shipping > City", "Note #1", "Note #2"]


@pytest.mark.parametrize(("hint", "matches"), [("MB (max: 5000)", 1), ("GB", 0), ("", 0)])
def test_a_header_s_unit_must_be_the_one_beside_the_field(hint, matches):
    assert len(match([Column("Quota (MB)", ("500",))], [Field("Quota", hint=hint)])) == matches


@pytest.mark.parametrize(("second", "wanted"), [(False, ["line-0-price"]), (True, [])])
def test_the_empty_line_for_adding_is_no_rival_of_a_record_s_only_line(second, wanted):
    fields = [
        Field("Price", key=f"line-{at}-price", at=at, twin=at + 1, filled=filled)
        for at, filled in enumerate((True, second))
    ]
    assert [one.field.key for one in match([Column("Price", ("2.5",))], fields)] == wanted


def test_a_list_that_only_qualifies_a_field_of_its_name_is_no_rival():
    fields = [
        Field("Phone", "choice", ("Home", "Work"), called="Phone #1"),
        Field("Phone", at=1, called="Phone #2"),
    ]
    (found,) = match([Column("Telephone", ("030 1234567",))], fields)
    assert found.field.called == "Phone #2"


def test_a_date_is_named_in_several_ways():
    assert matched("Date signed:date, Start:date -> Signed on, Start datetime") == "Signed on, Start datetime"


def test_a_prompt_is_named_after_what_it_asks_for():
    assert matched("Comment, Type -> Leave a comment, Leave type") == "Leave a comment, ?"


def test_a_word_for_a_kind_of_place_does_not_outweigh_a_list_s_options():
    assert matched("State:tier -> Status:tier") == "Status"
    assert matched("Country:tier -> City:tier") == "?"


@pytest.mark.parametrize(
    ("address", "wanted"),
    [("/shop/vouchers/create/", ["Name"]), ("/#/voucher/7/edit", ["Name"]), ("/vouchers/7/notes/new", [])],
)
def test_the_address_says_what_a_form_is_about(address, wanted):
    found = match([Column("Voucher name", ("Spring",))], [Field("Name")], subject_in(f"http://h{address}"))
    assert [one.field.label for one in found] == wanted


def test_a_record_s_own_field_comes_before_that_of_its_lines():
    fields = fields_of(screen('Price, "Variants", [New], [Delete], Size, Price'))
    assert [one.called for one in fields] == ["Price #1", "Size", "Variants > Price"]
    assert [one.field.called for one in match([Column("Price", ("2",))], fields)] == ["Price #1"]
    assert match([Column("Price", ("2",))], fields_of(screen('Price, "Variants", [New], Price'))) == []
