"""What a request and its answer say of themselves."""

import json

import pytest

from surehand.proof.answers import reply_in
from surehand.proof.bodies import fields_of
from surehand.proof.operations import is_listed, operation_of, read_entry


def operation(path, body="", method="POST", **more):
    text = body if isinstance(body, str) else json.dumps(body)
    url = f"https://erp.example{path}"
    return operation_of(method, url, fields_of(text.encode(), "", url), **more)


@pytest.mark.parametrize(
    ("path", "body", "naming"),
    [
        ("/rpc", {"method": "model.sale.line.on_change_with"}, "READ"),
        ("/rpc", {"method": "model.ir.ui.view.fields_view_get"}, "READ"),
        ("/rpc", {"method": "model.sale.sale.quote"}, "UNKNOWN"),
        ("/rpc", [{"method": "search"}, {"method": "write"}], "CHANGE"),
        ("/rpc", [{"method": "search"}, {"method": "quote"}], "UNKNOWN"),
        ("/call_kw", {"method": "call", "params": {"method": "web_search_read"}}, "READ"),
        ("/call_kw", {"method": "call", "params": {"method": "button_validate"}}, "UNKNOWN"),
        ("/graphql", {"query": "query A { a }\nmutation B { b }"}, "CHANGE"),
        ("/graphql", {"query": "{ orders { id } }"}, "READ"),
        ("/orders/getOrCreate", "", "CHANGE"),
        ("/orders/getUpdateHistory", "", "READ"),
        ("/orders/list", "", "READ"),
        ("/orders/list", "action=delete_selected", "CHANGE"),
        ("/orders/delete/7", "", "CHANGE"),
        ("/orders/7", "_method=patch", "CHANGE"),
        ("/orders/7/edit.js", "_method=patch", "UNKNOWN"),
        ("/rooms/check-in", "", "UNKNOWN"),
        ("/invoices/7/validate", "", "UNKNOWN"),
        ("/messages/7/read", "", "UNKNOWN"),
        ("/options.php", "", "LISTING"),
        ("/g/collect", "", "NOISE"),
        ("/parcels/7/collect", "", "UNKNOWN"),
        ("/session/login", "", "SIGN_IN"),
    ],
)
def test_a_request_is_named_by_its_body_or_its_path(path, body, naming):
    assert operation(path, body).naming.name == naming


def test_an_operation_is_the_same_for_every_record():
    one = operation("/api/v2/orders/17/lines/Fjord", {"method": "quote"}, data={"Fjord"})
    assert str(one) == "POST /api/v2/orders/*/lines/* quote"


def test_neither_the_rows_values_nor_a_pages_own_address_name_a_request():
    assert operation("/pay", "method=search", data={"search"}).name == ""
    assert operation("/list.aspx", page="https://erp.example/list.aspx?x=1").naming.name == "UNKNOWN"


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ({"success": False}, "refusal"),
        ({"result": {"success": False}, "id": 3}, "refusal"),
        ({"data": {"orderCreate": {"userErrors": [{"message": "Taken"}]}}}, "refusal"),
        ("<s:Envelope><s:Body><s:Fault>Locked</s:Fault></s:Body></s:Envelope>", "refusal"),
        ({"code": 1002003000, "msg": "用户账号已经存在"}, "warning"),
        ({"code": 0, "msg": "编号已存在", "data": ""}, None),
        ({"id": "request-7", "message": "Varattu"}, None),
        ({"jsonrpc": "2.0", "id": 4, "result": {"type": "dialog"}}, None),
        ({"jsonrpc": "2.0", "id": 4, "result": False}, None),
        ({}, None),
        ({"status": 0, "msg": "success", "data": 1, "code": None}, "success"),
        ({"status": 0, "msg": "Taken", "data": 1}, None),
        ({"code": 0, "data": 17, "msg": ""}, "success"),
        ({"id": 4, "result": [17]}, "success"),
        ({"id": 17, "name": "Backup", "status": "failed", "day": "2027-01-05"}, "success"),
    ],
)
def test_what_a_body_says(body, says):
    reply = reply_in(body if isinstance(body, str) else json.dumps(body))
    assert [key for key in ("refusal", "warning", "success") if getattr(reply, key)] == [says] * bool(says)


@pytest.mark.parametrize(
    ("address", "fields", "entry"),
    [
        ("/api/totals", [], "/api/totals"),
        ("/rpc", [("method", "item.extras")], "/rpc item.extras"),
        ("/index.php?route=/table/change&id=7", [], "*://*/index.php?route=/table/change&*"),
        ("/index.php?route=/table", [], ""),
        ("/index.php?id=7", [], ""),
        ("/index.php", [], ""),
    ],
)
def test_the_advised_read_endpoint_never_lists_what_the_page_saves_to(address, fields, entry):
    url, page = f"http://app.test{address}", "http://app.test/index.php?route=/table"
    assert read_entry(url, operation_of("POST", url, fields, page=page), page) == entry
    assert not is_listed("http://app.test/index.php?route=/table/replace", [entry])
    assert is_listed(url, [entry]) == (bool(entry) and not fields)


@pytest.mark.parametrize(
    ("read", "next_read", "save"),
    [
        ("lang=en&do=totals&id=7", "lang=en&do=totals&id=8", "lang=en&do=store&id=7"),
        ("id=7&do=totals", "id=8&do=totals", "id=7&do=store"),
        ("m=sales&id=7&t=1&do=totals", "m=sales&id=8&t=2&do=totals", "m=sales&id=7&t=1&do=store"),
        ("do=totals&for=Acme", "do=totals&for=Bolt", "do=store&for=Acme"),
    ],
)
@pytest.mark.parametrize("page", ["/index.php?m=sales", "/index.php?lang=en&do=form", "/orders?lang=en"])
def test_the_advised_read_endpoint_keeps_each_word_that_may_name_the_call(page, read, next_read, save):
    script, page = "http://app.test/index.php?", f"http://app.test{page}"
    entry = read_entry(script + read, operation_of("POST", script + read, page=page), page, {"Acme"})
    assert [is_listed(script + one, [entry]) for one in (read, next_read, save)] == [True, True, False]
