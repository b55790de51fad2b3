"""The till's functions, which flows `call`. Files beside it make it misbehave."""

import os
import time
from pathlib import Path

HERE = Path(__file__).parent


def _told_to(what, code):
    order = HERE / f"{what}-{code}"
    if not order.exists():
        return False
    order.unlink()
    return True


def book(code):
    if _told_to("die-before", code):
        os._exit(9)
    if _told_to("raise-before", code):
        raise ConnectionError("the line dropped")
    if not _told_to("drop", code):
        with (HERE / "booked.txt").open("a", encoding="utf-8") as file:
            file.write(f"{code}\n")
    if _told_to("die-after", code):
        os._exit(9)
    if _told_to("raise-after", code):
        raise ConnectionError("the line dropped")
    if _told_to("stall-after", code):
        while not _told_to("release", code):
            time.sleep(0.02)
    return f"N-{code}"


def find(code):
    if (HERE / "blind").exists():
        raise ConnectionError("the search is down")
    if (HERE / "slow").exists():
        time.sleep(1)
    booked = HERE / "booked.txt"
    return booked.exists() and str(code) in booked.read_text("utf-8").splitlines()


def check(code):
    """Changes nothing."""
    if _told_to("die-checking", code):
        os._exit(9)
    if _told_to("flake", code) or str(code).startswith("bad"):
        raise ValueError(f"{code} is no good")
    return code
