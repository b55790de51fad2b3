import pytest

from surehand import Surehand
from tests.apps.django_admin import HERE, sheets


class Job:
    """The customers flow and a workbook for it."""

    def __init__(self, django, folder):
        self._django, self._folder = django, folder
        self.flow = folder / "customers.yaml"
        self.sheet = folder / "customers.xlsx"
        self.write()

    def write(self, *, verify=True, top=""):
        text = (HERE / "customers.yaml").read_text("utf-8")
        # An absent record is looked for until the deadline, which need not be ten seconds here.
        self.flow.write_text(
            top + (text + "    timeout: 2\n" if verify else text.partition("verify:")[0]), "utf-8"
        )

    def edit(self, old, new):
        text = self.flow.read_text("utf-8")
        assert old in text
        self.flow.write_text(text.replace(old, new), "utf-8")

    def use(self, rows):
        self.rows = sheets.customers(rows) if isinstance(rows, int) else rows
        sheets.write_workbook(self.sheet, self.rows)

    def command(self, rows, *more):
        self.use(rows)
        return ["run", self.flow, "--rows", self.sheet, "--var", f"site={self._django.url}", *more]

    def run(self, rows, *, after_row=lambda line: None, yes=True, settings=None, **options):
        self.use(rows)
        self.notes = []

        def on_progress(progress):
            if progress.note and progress.note.row:
                after_row(progress.note.row)
            elif progress.note:
                self.notes.append(progress.note.message)

        with Surehand(on_progress=on_progress, **settings or {}) as hand:
            return hand.run(self.flow, rows=self.sheet, vars={"site": self._django.url}, yes=yes, **options)

    def assert_entered_once(self):
        assert sheets.stored(self._django) == [sheets.as_stored(row) for row in self.rows]


@pytest.fixture
def job(django, tmp_path):
    return Job(django, tmp_path)
