"""Sheets for `customers.yaml`, and what Django must hold once they are entered."""

from datetime import date, timedelta
from decimal import Decimal

from openpyxl import Workbook, load_workbook

_NAMES = ("王芳", "Zoë O'Brien", "欧阳 明", "Acme <b> & Sons", "李雷", "15% (net) {{ 7*7 }}", "José Núñez")
_TIERS = {"Gold": "gold", "贵宾": "vip", "Bronze": "bronze", "Silver": "silver"}
_FLAGS = {"yes": 1, "否": 0, True: 1, "no": 0, "是": 1}


def customers(count):
    return [
        {
            "Code": f"{number:05}",
            "Full name": f"{_NAMES[number % len(_NAMES)]} {number}",
            "Email": f"c{number}@example.com",
            "Tier": list(_TIERS)[number % len(_TIERS)],
            "Joined": date(2024, 1, 1) + timedelta(days=11 * number),
            "Limit": Decimal(number * 123_45) / 100,
            "Active": list(_FLAGS)[number % len(_FLAGS)],
        }
        for number in range(1, count + 1)
    ]


def as_stored(row):
    return {
        "code": row["Code"],
        "name": row["Full name"],
        "email": row["Email"],
        "phone": "",
        "tier": _TIERS[row["Tier"]],
        "joined": row["Joined"].isoformat(),
        "credit_limit": float(row["Limit"]),
        "active": _FLAGS[row["Active"]],
        "notes": "",
    }


def stored(django):
    """Django's customers in the form of `as_stored`, by code, with any duplicates."""
    found = sorted(django.customers(), key=lambda one: one["code"])
    return [{name: value for name, value in one.items() if name != "id"} for one in found]


def write_workbook(path, rows):
    book = Workbook()
    for line in [list(rows[0]), *(list(row.values()) for row in rows)]:
        book.active.append(line)
    book.save(path)
    return path


def read_workbook(path):
    header, *lines = load_workbook(path).active.values
    return [dict(zip(header, line, strict=True)) for line in lines]
