"""A real ERP's GTK client, judged by its database."""

import csv
import shutil
from pathlib import Path

import pytest

from tests.apps.desktop.tryton import PASSWORD, Tryton

NAMES = ["华东贸易有限公司", "O'Brien & Sons", "15% (net) {a}+^~", "007", "Error Ltd"]
PARTIES = [
    (f"{NAMES[number % 5]} {number}", f"{number} Dock Road\nUnit B", ("上海", "Zürich")[number % 2])
    for number in range(20)
]


@pytest.mark.timeout(1500)
@pytest.mark.long
def test_rows_arrive_in_tryton_once(display, cli, tmp_path, size):
    erp, parties = Tryton(display, tmp_path), PARTIES[: size(3, 20)]
    with open("parties.csv", "w", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows([("Name", "Street", "City"), *parties])
    # A run writes its remembered targets beside the flow.
    flow = shutil.copy(Path(__file__).with_name("tryton_parties.yaml"), tmp_path)
    command = ("run", flow, "--rows", "parties.csv", "--yes", "--json")
    settings = {"SUREHAND_SECRET_TRYTON": PASSWORD, "SUREHAND_TIMEOUT": "60", "ALLOWED_APPS": "tryton"}
    first = cli(*command, env=settings)
    assert (first.code, first.json["counts"]["done"]) == (0, len(parties)), first.text
    assert erp.parties() == parties
    assert cli(*command, env=settings).json["counts"]["skipped"] == len(parties)
    assert erp.parties() == parties
