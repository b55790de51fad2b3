import html
import json
from urllib.parse import quote, quote_plus

import pytest

from surehand.core.secret import MASK, Redactor, Secret

TEXT = "p@ss wörd&\"<'密>/\\~*"


def masking(*texts):
    redactor = Redactor()
    for text in texts:
        redactor.add(text)
    return redactor


@pytest.mark.parametrize(
    "spell",
    [
        str,
        str.upper,
        quote,
        quote_plus,
        html.escape,
        pytest.param(lambda text: html.escape(text, quote=False), id="HTML text"),
        pytest.param(lambda text: repr(text)[1:-1], id="a Python error"),
        pytest.param(lambda text: json.dumps(text)[1:-1], id="JSON"),
    ],
)
def test_a_secret_is_masked_however_it_is_spelled(spell):
    assert masking(TEXT).text(f"[{spell(TEXT)}]") == f"[{MASK}]"


def test_a_secret_inside_another_leaves_nothing_of_the_longer():
    assert masking("hunter", "hunter2-tail").text("hunter2-tail") == MASK


def test_a_very_short_secret_is_masked_only_as_a_word():
    assert masking("42").text("42 of 1420") == f"{MASK} of 1420"


def test_nested_data_is_masked():
    data = {"hunter2": ["a hunter2", {"k": Secret("A", "other")}, 7]}
    assert masking("hunter2").data(data, keys=True) == {MASK: [f"a {MASK}", {"k": MASK}, 7]}


def test_a_secret_does_not_print_itself():
    secret = Secret("CRM", "hunter2")
    assert "hunter2" not in f"{secret} {secret!r} {[secret]}"
