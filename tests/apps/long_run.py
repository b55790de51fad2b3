"""A run of any length, written straight into a journal: its rows take the steps of an ordinary form."""

import io
from contextlib import closing

from PIL import Image

from surehand.core.outcome import RunStatus
from surehand.core.row import Row
from surehand.journal import tables as t
from surehand.journal.records import Event, Plan, RowRecord
from surehand.journal.store import Journal

FIELDS = ("Code", "Name", "Email", "Phone", "Tier", "Joined", "Limit", "Active")
PLACE = "https://crm.example/customers/new"


def cells(line):
    values = (f"C-{line:05}", f"Customer {line}", f"c{line}@shop.example", f"138{line:08}", "Gold")
    return dict(zip(FIELDS, (*values, "2026-05-12", str(line * 50), "yes"), strict=True))


def _refusal(line):
    if line % 50 == 0:
        return f'The application says: "Code: C-{line:05} already exists."'
    return 'The application says: "Email: Enter a valid address."' if line % 333 == 0 else ""


def _events(run, line, picture):
    steps = [("navigate", f"navigate {PLACE}", f"opened {PLACE}")]
    steps += [
        ("fill", f'fill textbox "{name}"', f'it holds "{value}"') for name, value in cells(line).items()
    ]
    steps += [("click", 'click button "Save"', _refusal(line) or 'saw "was added"')]
    for number, (verb, control, message) in enumerate(steps, 1):
        facts = {"step": f"steps/{number}", "where": f"customers.yaml:{number + 8}", "verb": verb}
        facts |= {"control": control, "place": PLACE, "decision": "allow", "verdict": "verified"}
        facts |= {"message": message, "ms": 20 + (line * number) % 90}
        if verb == "click":
            facts |= {"commit": True, "approver": "--yes"}
            facts |= {"verdict": "failed", "code": "app_error", "picture": picture} if _refusal(line) else {}
        yield Event(run, line, "step", facts)
    yield Event(run, line, "row", {"status": "failed" if _refusal(line) else "done"})


def long_run(home, count, png=None):
    """Gives its id. Every 50th line, and every 333rd, has failed with a picture."""
    if png is None:
        Image.new("RGB", (64, 40), "white").save(drawn := io.BytesIO(), "PNG")
        png = drawn.getvalue()
    lines = range(2, count + 2)
    with closing(Journal(home)) as journal:
        plan = Plan(path="customers.yaml", rows_file="customers.xlsx", columns=list(FIELDS))
        run = journal.create("customers", plan, (RowRecord(Row(line, cells(line))) for line in lines))
        journal.folder(run).mkdir(parents=True)
        with journal.database.writing() as db:
            db.execute(t.rows.update().where(t.rows.c.run_id == run).values(status="done"))
            for line in lines:
                picture = journal.folder(run) / f"row-{line}-steps-10-failure.png"
                db.execute(t.events.insert(), [vars(one) for one in _events(run, line, str(picture))])
                if refusal := _refusal(line):
                    picture.write_bytes(png)
                    message = f"customers.yaml:18: {refusal} Nothing was saved. Picture: {picture}"
                    ended = {"status": "failed", "code": "app_error", "message": message}
                    db.execute(t.rows.update().where(t.rows.c.run_id == run, t.rows.c.line == line), ended)
        with journal.take(run) as writer:
            writer.set_status(RunStatus.FAILED)
    return run
