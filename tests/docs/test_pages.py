"""The manual names only what there is, and names all of it."""

import re

import pytest
from typer.main import get_command

from surehand.cli import app
from surehand.core.settings import Settings
from tests.docs.manual import ENGLISH, PAGES, blocks, text_of

EVERYTHING = "\n".join(map(text_of, PAGES))
# Those of other programs.
NOT_OURS = {"--long", "--quick", "--company", "--platform", "--print-width", "--tenfold", "--messages"}
NOT_OURS |= {
    "--apps",
    "--fix",
    "--jobs",
    "--languages",
    "--command",
    "--busy",
    "--fill",
    "--keep",
    "--no-deps",
    "--no-run",
    "--seeds",
}


def every_command(command=None, name="surehand"):
    command = command or get_command(app)
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from every_command(inner, word)


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
    return {re.sub(r"[^\w\- ]", "", one.lower()).replace(" ", "-") for one in headings}


@pytest.mark.parametrize("page", PAGES)
def test_each_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = PAGES[page].parent / file if file else PAGES[page]
        assert path.is_file() and (not anchor or anchor in anchors(path)), f"{file}#{anchor}"


def test_the_options_in_the_manual_are_those_of_the_commands():
    ours = {one for _, command in every_command() for option in command.params for one in option.opts}
    ours = {one for one in ours if one.startswith("--")} - {"--version"}
    assert set(re.findall(r"(?<![\w-])--[a-z][\w-]*", EVERYTHING)) - NOT_OURS - {"--help"} == ours


def test_each_command_and_setting_is_in_the_manual():
    assert [
        name for name, _ in every_command() if not re.search(rf"(`|surehand |\w ){name}\b", EVERYTHING)
    ] == []
    settings = [name.removeprefix("fallback_") for name in Settings.model_fields]
    assert [name for name in settings if name not in EVERYTHING.lower()] == []


@pytest.mark.parametrize("page", ["README", "tutorial"])
def test_a_chinese_page_has_the_sections_tables_and_examples_of_the_english(page):
    def outline(name):
        examples = [re.sub(r" +# .*", "", one) for one in blocks(name, "sh", "yaml", "text")]
        return re.findall(r"(?m)^(#+ |\||!)", text_of(name)), examples

    assert outline(f"{page}.zh") == outline(page)


def test_no_flow_in_the_manual_is_left_out_of_the_long_tests():
    """`test_flows.py` runs each of these."""
    counts = {page: len(found) for page in ENGLISH if (found := blocks(page, "yaml", "python"))}
    assert counts == {
        "README": 1,
        "access": 2,
        "architecture": 2,
        "browser": 3,
        "desktop": 2,
        "files": 2,
        "flows": 3,
        "mail": 2,
        "models": 4,
        "office": 4,
        "python": 4,
        "runs": 1,
        "tutorial": 2,
        "watching": 2,
    }
