"""Any order of mishaps, runs, resumes and honest answers: no row goes twice, and none is lost."""

from contextlib import suppress
from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from surehand import Surehand, UsageError
from tests.apps.till import BOOK, VERIFY, Till

CODES = ("A", "B", "C")
MISHAPS = ("raise-before", "raise-after", "flake")
MOVES = st.one_of(
    st.tuples(st.just("mishap"), st.sampled_from(MISHAPS), st.sampled_from(CODES)),
    st.tuples(st.just("run"), st.permutations(CODES), st.booleans()),
    st.tuples(
        st.sampled_from(["resume", "retry", "approve", "reject", "cancel", "settle"]), st.integers(0, 3)
    ),
)


class Office:
    """A person who does as they like, but who looks in the application before they settle a row."""

    def __init__(self, hand, till, flow):
        self.hand, self.till, self.flow, self.runs = hand, till, till.flow(flow), []

    def run(self, codes, yes):
        result = self.hand.run(self.flow, rows=self.till.sheet(*codes), yes=yes)
        self.runs.append((result.run_id, dict(enumerate(codes, 2))))
        return result

    def settle(self, run, codes):
        for error in self.hand.show(run).errors:
            if error.status == "in_doubt":
                with suppress(UsageError):
                    self.hand.settle(run, error.row, done=codes[error.row] in self.till.booked)

    def move(self, what, *how):
        if what == "mishap":
            self.till.will(*how)
        elif what == "run":
            self.run(*how)
        else:
            run, codes = self.runs[how[0] % len(self.runs)]
            others = {"retry": lambda run: self.hand.resume(run, retry_failed=True)}
            others["settle"] = lambda run: self.settle(run, codes)
            with suppress(UsageError):
                (others.get(what) or getattr(self.hand, what))(run)

    def check(self):
        booked = self.till.booked
        assert len(booked) == len(set(booked))
        for run, codes in self.runs:
            shown = self.hand.show(run)
            assert sum(shown.counts.values()) == len(CODES)
            assert shown.counts["done"] + shown.counts["skipped"] <= len(booked)
            assert {codes[line] for line in shown.outputs} <= set(booked)

    def clear_up(self):
        for file in [file for mishap in MISHAPS for file in self.till.folder.glob(f"{mishap}-*")]:
            file.unlink()
        for run, codes in self.runs:
            self.settle(run, codes)
            with suppress(UsageError):
                self.hand.cancel(run)
        return self.run(CODES, yes=True)


def test_no_order_of_events_sends_a_row_twice_or_loses_one(seeded, tmp_path):
    cases = count()

    @seeded(12)
    @given(
        st.sampled_from([BOOK, BOOK + VERIFY.replace("0.6", "0.1")]), st.lists(MOVES, min_size=4, max_size=14)
    )
    def _(flow, moves):
        (folder := tmp_path / str(next(cases))).mkdir()
        with Surehand(home=folder / "home") as hand:
            office = Office(hand, Till(folder), flow)
            office.run(CODES, yes=False)
            for move in moves:
                office.move(*move)
                office.check()
            last = office.clear_up()
            assert (last.exit_code, sorted(office.till.booked)) == (0, list(CODES)), last.errors
