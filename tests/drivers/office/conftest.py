import json
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

from surehand import Surehand


@pytest.fixture
def book():
    """Saves lines as a workbook. A pair is a value and its number format."""

    def book(lines, name="book.xlsx", merge=()):
        workbook = openpyxl.Workbook()
        for row, line in enumerate(lines, 1):
            for column, given in enumerate(line, 1):
                value, number_format = given if isinstance(given, tuple) else (given, None)
                cell = workbook.active.cell(row, column, value)
                cell.number_format = number_format or cell.number_format
        for area in merge:
            workbook.active.merge_cells(area)
        workbook.save(name)
        return Path(name)

    return book


@pytest.fixture
def run():
    """Runs steps as a flow."""

    def run(*steps, **options):
        Path("flow.yaml").write_text(json.dumps({"steps": steps}, ensure_ascii=False), "utf-8")
        with Surehand() as hand:
            return hand.run("flow.yaml", **options)

    return run


@pytest.fixture
def done(run):
    """Runs steps that must succeed, and gives their outputs."""

    def done(*steps, **options):
        result = run(*steps, **options)
        assert (result.exit_code, result.counts["unverified"]) == (0, 0), result.errors
        return result.outputs

    return done


@pytest.fixture
def refused(run):
    """Runs steps that must fail though approved, and gives the message."""

    def refused(*steps, **options):
        result = run(*steps, yes=True, **options)
        assert result.exit_code == 1, result
        return result.errors[0].message

    return refused


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Opens a file in LibreOffice and saves it in another format."""
    program = shutil.which("soffice") or shutil.which("soffice", path=r"C:\Program Files\LibreOffice\program")
    assert program, "These tests need LibreOffice; see scripts/packages/office.txt."
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('libreoffice').as_uri()}"

    def convert(path, to):
        folder = tmp_path_factory.mktemp("converted")
        command = [program, profile, "--headless", "--convert-to", to, "--outdir", folder, path]
        subprocess.run(command, check=True, capture_output=True, timeout=200)
        (converted,) = folder.iterdir()
        return converted

    return convert
