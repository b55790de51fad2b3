"""Assigns each column to a field: by option, by rule, by a model, or by asking. None is dropped silently."""

import shlex
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Annotated

from surehand.assist.forms.columns import Column
from surehand.assist.forms.concepts import name_key
from surehand.assist.forms.fields import PER_PART, Field
from surehand.assist.forms.layout import BY_MODEL, FillOptions
from surehand.assist.forms.matcher import Match, is_vetoed, suggestions
from surehand.assist.models.client import Asker, Models
from surehand.assist.models.tools import UNTRUSTED, Lenient, Prompt, Tool, Unusable, fenced
from surehand.core.errors import UsageError, did_you_mean, listed
from surehand.core.values import as_text, fold

# Puts a question with numbered options to a person. Gives the index of their choice, or None to stop.
Choose = Callable[[str, Sequence[str]], Awaitable[int | None]]

OPTIONS = ("--map", "--later", "--set")
# After every field that was seen.
_LATE = 1000 * PER_PART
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


def by_word(
    columns: Sequence[Column], fields: Sequence[Field], own: Sequence[Field], fill_options: FillOptions
) -> list[Match]:
    """The matches that the person gave. Of two fields with one label, that of the `own` form is meant."""
    said: list[Match] = []
    for name, label in fill_options.labels.items():
        field = _field_named(label, fields, own, "--map") if label and label.strip() else None
        said.append(Match(column_named(name, columns, "--map"), field, "--map"))
    for at, (name, label) in enumerate(fill_options.later.items(), _LATE):
        if not label.strip():
            raise UsageError(f'--later: give the label of the field for "{name}".')
        field = Field(label.strip(), at=at, called=label.strip(), later=True)
        said.append(Match(column_named(name, columns, "--later"), field, "--later"))
    for label, value in fill_options.values.items():
        field, text = _field_named(label, fields, own, "--set"), as_text(value)
        whole = str(Path(text).expanduser().resolve()) if field.kind == "file" and text else text
        said.append(Match(Column(f"(always {text})", (whole,), fixed=True), field, "--set"))
    for at, one in enumerate(said):
        if one.field and one.field.called in [other.field.called for other in said[:at] if other.field]:
            raise UsageError(f'The field "{one.field.called}" is given two values.')
        if not one.column.fixed and one.column in [other.column for other in said[:at]]:
            raise UsageError(f'The column "{one.column.name}" is given two places.')
    return said


def left_over(
    columns: Sequence[Column], fields: Sequence[Field], matches: Sequence[Match]
) -> tuple[list[Column], list[Field]]:
    taken = [part for one in matches for part in (one.column, one.field)]
    return [one for one in columns if one not in taken], [one for one in fields if one not in taken]


def _field_named(label: str, fields: Sequence[Field], own: Sequence[Field], option: str) -> Field:
    found = [one for one in fields if fold(one.called) == fold(label)]
    key = name_key(label)
    found = found or [
        one for one in fields if key and key in map(name_key, (one.label, one.key, one.whole_label))
    ]
    found = [one for one in found if one in own] or found
    names = [one.called for one in found or fields]
    if len(found) > 1:
        raise UsageError(f'{option}: "{label}" could be {listed(names)}.', fix="Give one of those.")
    if not found:
        fix = did_you_mean(label, names) or f"Its fields are {listed(names, 40)}."
        fix += " For one that appears only once others are filled, use --later." * (option == "--map")
        raise UsageError(f'{option}: the form has no field "{label}".', fix=fix)
    return found[0]


async def by_model(
    models: Models, columns: Sequence[Column], fields: Sequence[Field], *, samples: bool
) -> list[Match]:
    """Has a model match columns to fields. Pairs that the rules veto are dropped."""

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
