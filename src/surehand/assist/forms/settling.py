"""Settling each column: by the person's word, by rule, by a model, or by asking. None is dropped unsaid."""

import shlex
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Annotated

from surehand.assist.forms.columns import Column
from surehand.assist.forms.fields import Field
from surehand.assist.forms.layout import BY_MODEL
from surehand.assist.forms.matching import Match, is_vetoed, match, suggestions
from surehand.assist.forms.meaning import Meaning, letters
from surehand.assist.models.client import Asker, Models
from surehand.assist.models.tools import UNTRUSTED, Lenient, Prompt, Tool, Unusable, fenced
from surehand.core.errors import UsageError, did_you_mean, listed
from surehand.core.values import fold

# Puts a question with numbered options to a person. Gives the index of their choice, or None to stop.
Choose = Callable[[str, Sequence[str]], Awaitable[int | None]]

_SAMPLES = 3
_LONGEST_SAMPLE = 40
_INSTRUCTIONS = (
    "Match a sheet's columns to a form's fields. Give a pair only where both surely mean the same thing, and"
    f" leave the rest out: a person will decide those. {UNTRUSTED}"
)


class Pair(Tool):
    column: int
    field: int


class MatchColumns(Tool):
    """Give the pairs, by their numbers."""

    pairs: Annotated[list[Pair], Lenient]


def column_named(name: str, columns: Sequence[Column], option: str) -> Column:
    found = [one for one in columns if fold(one.name) == fold(name)]
    if not found:
        names = [one.name for one in columns]
        fix = did_you_mean(name, names) or f"Its columns are {listed(names, 30)}."
        raise UsageError(f'{option}: the sheet has no column "{name}".', fix=fix)
    return found[0]


def by_word_and_rule(
    columns: Sequence[Column], fields: Sequence[Field], labels: Mapping[str, str | None], subject: Meaning
) -> list[Match]:
    said: list[Match] = []
    for name, label in labels.items():
        field = _field_named(label, fields) if label and label.strip() else None
        if field and field in [one.field for one in said]:
            raise UsageError(f'--map gives two columns to the field "{field.called}".')
        said.append(Match(column_named(name, columns, "--map"), field, "--map"))
    return said + match(*left_over(columns, fields, said), subject)


def left_over(
    columns: Sequence[Column], fields: Sequence[Field], matches: Sequence[Match]
) -> tuple[list[Column], list[Field]]:
    taken = [part for one in matches for part in (one.column, one.field)]
    return [one for one in columns if one not in taken], [one for one in fields if one not in taken]


def _field_named(label: str, fields: Sequence[Field]) -> Field:
    found = [one for one in fields if fold(one.called) == fold(label)]
    found = found or [
        one for one in fields if letters(label) and letters(label) in map(letters, (one.label, one.key))
    ]
    names = [one.called for one in found or fields]
    if len(found) > 1:
        raise UsageError(f'--map: "{label}" could be {listed(names)}.', fix="Give one of those.")
    if not found:
        fix = did_you_mean(label, names) or f"Its fields are {listed(names, 40)}."
        raise UsageError(f'--map: the form has no field "{label}".', fix=fix)
    return found[0]


async def by_model(
    models: Models, columns: Sequence[Column], fields: Sequence[Field], *, samples: bool
) -> list[Match]:
    """The rules' vetoes hold against a model too."""

    def compose(room: float) -> Prompt:
        ours = (f"{n}: {one.name}{_examples(one) * samples}" for n, one in enumerate(columns, 1))
        theirs = (
            f"{n}: {one.called} ({' | '.join(one.options[:6]) or one.kind})"
            for n, one in enumerate(fields, 1)
        )
        parts = ["Columns:", fenced("data", "\n".join(ours)), "Fields:", fenced("screen", "\n".join(theirs))]
        return Prompt(_INSTRUCTIONS, "\n".join(parts))

    def check(answer: MatchColumns) -> None:
        for numbers, count in (
            ([p.column for p in answer.pairs], columns),
            ([p.field for p in answer.pairs], fields),
        ):
            if len(set(numbers)) < len(numbers) or not all(1 <= one <= len(count) for one in numbers):
                raise Unusable("Use only the numbers shown, each at most once.")

    answer = await models.ask(Asker("Matching columns"), compose, [MatchColumns], check)
    pairs = [(columns[pair.column - 1], fields[pair.field - 1]) for pair in answer.pairs]
    return [Match(column, field, BY_MODEL) for column, field in pairs if not is_vetoed(column, field)]


async def by_person(choose: Choose | None, columns: Sequence[Column], fields: Sequence[Field]) -> list[Match]:
    settled: list[Match] = []
    for at, column in enumerate(columns):
        free = left_over([], fields, settled)[1]
        offered = list(dict.fromkeys([*suggestions(column, free), *free]))
        options = ["(leave this column out)", *(one.called for one in offered)]
        chosen = choose and await choose(
            f'Where does the column "{column.name}"{_examples(column)} go?', options
        )
        if not isinstance(chosen, int):
            raise _unclear(columns[at:], free)
        settled.append(Match(column, offered[chosen - 1] if chosen else None, "your choice"))
    return settled


def _examples(column: Column) -> str:
    values = list(dict.fromkeys(column.values))[:_SAMPLES]
    return f" ({', '.join(one[:_LONGEST_SAMPLE] for one in values)})" if values else ""


def _unclear(columns: Sequence[Column], fields: Sequence[Field]) -> UsageError:
    def flag(column: Column, label: str) -> str:
        said = f"{column.name}={label}"
        # Double quotes work in every shell, for text with nothing that a shell expands.
        return f'--map "{said}"' if not set(said) & set('"$`\\!%') else f"--map {shlex.quote(said)}"

    lines = ["Nothing was entered, as it is not clear where these columns go:"]
    for column in columns:
        likely = [flag(column, one.called) for one in suggestions(column, fields)] or [flag(column, "LABEL")]
        lines.append(f"  {column.name}: {' or '.join(likely)}; {flag(column, '')} leaves it out")
    free = [one.called for one in fields]
    lines.append(f"Fields with no column: {listed(free, 40)}." if free else "The form has no other field.")
    return UsageError("\n".join(lines))
