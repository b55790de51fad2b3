"""The demo's workbook. The CRM refuses one of its rows, whose credit limit has two zeros too many."""

from datetime import date
from decimal import Decimal
from pathlib import Path

from surehand.drivers.office.new_file import write_new

COLUMNS = ["Code", "Company", "Email", "Tier", "Joined", "Credit limit", "Active"]
_ROWS = [
    ["00101", "青松贸易有限公司", "qingsong@example.com", "Gold", date(2024, 3, 18), "120000.00", "是"],
    ["00102", "Harbour & Pine Ltd", "harbour@example.com", "Silver", date(2024, 7, 2), "45000.00", "yes"],
    ["00103", "云帆科技（深圳）", "yunfan@example.com", "Standard", date(2025, 1, 9), "8000.50", "是"],
    ["00104", "Café Zoë GmbH", "cafe@example.com", "Standard", date(2025, 2, 28), "2500.00", "no"],
    ["00105", "白鹭物流", "bailu@example.com", "Silver", date(2025, 5, 12), "6000000.00", "是"],
    ["00106", "North Quay Books", "quay@example.com", "Standard", date(2025, 8, 21), "1200.75", "yes"],
    ["00107", "金穗食品 Jinsui Foods", "jinsui@example.com", "Gold", date(2025, 11, 3), "98000.00", "否"],
    ["00108", "Five O'Clock Tea Co.", "tea@example.com", "Silver", date(2026, 4, 30), "15000.00", "yes"],
]
ROWS = [[*row[:5], Decimal(str(row[5])), row[6]] for row in _ROWS]
REFUSED_LINE = 6


def write_workbook(path: Path) -> None:
    write_new(path, COLUMNS, ROWS, sheet="Customers")
