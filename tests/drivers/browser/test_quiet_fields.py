"""Which fields need no wait for suggestions."""

import pytest

from surehand.drivers.browser.quiet_fields import QuietFields

PLAIN = {"suggests": False, "typeAhead": False}
AUTOCOMPLETE_OFF = {"suggests": True, "typeAhead": False}
TYPE_AHEAD = {"suggests": True, "typeAhead": True}


@pytest.mark.parametrize(
    ("field", "fills", "quiet"),
    [
        (PLAIN, {}, False),
        (PLAIN, {"A": False}, True),
        (PLAIN, {"Oslo": True}, False),
        (AUTOCOMPLETE_OFF, {"Oslo": False}, False),
        (AUTOCOMPLETE_OFF, {"Oslo": False, "Turku": False}, True),
        (AUTOCOMPLETE_OFF, {"Å": False, "Bø": False, "Moi": False}, False),
        (AUTOCOMPLETE_OFF, {"Bergen": True, "Oslo": False, "Turku": False}, False),
        (TYPE_AHEAD, {"Oslo": False, "Turku": False}, False),
    ],
)
def test_the_more_a_field_looks_like_a_type_ahead_the_more_it_takes(field, fills, quiet):
    fields = QuietFields()
    for text, answered in fills.items():
        fields.note("City", text, answered=answered)
    assert fields.includes("City", field) is quiet
