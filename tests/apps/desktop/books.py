"""What the customer form does, whichever toolkit draws it. All that it receives goes to a file."""

import json
import os
import sys
import time

TITLE = "Customer form"
TIERS = ["Basic", "Gold Plus", "Gold", "金牌", *(f"Level {number}" for number in range(1, 97))]
COMPANIES = ["Acme Holdings", "Acme", "Bolt"]
HEADERS = ["Number", "Person", "Town"]
PEOPLE = [[f"{number:05}", f"Person {number}", ("Oslo", "北京")[number % 2]] for number in range(1, 1001)]
PEOPLE[0][1], PEOPLE[1][1] = "Alice", "Bob"
if "FORM_IS_SHORT" in os.environ:
    del PEOPLE[30:], TIERS[8:-8]
EXTRAS = [f"Extra {number}" for number in range(1, 31)]


def record(event, **facts):
    with open(sys.argv[1], "a", encoding="utf-8") as log:
        log.write(json.dumps({"event": event, **facts}) + "\n")


def clock():
    return time.strftime("%H:%M:%S") + f".{int(time.time() * 5) % 5}"


def save(values, *, status, complain, later):
    """The name chooses how the program misbehaves."""
    name = values["Name"]
    if not name:
        return complain("Name is required.")
    if name == "late":
        return later(600, lambda: complain("Error: the period is closed."))
    if name == "inline":
        return status("Error: the credit limit is too low.")
    if name == "slow":
        time.sleep(3)
    record("save", **values)
    if name == "crash":
        os.abort()
    return None if name == "silent" else status(f"Saved {name}")
