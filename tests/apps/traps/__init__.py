"""Pages on which other tools claim success or give up. The tests and the benchmark share them."""

import time
from dataclasses import dataclass, field
from pathlib import Path

from tests.apps.site import Reply


def _html(name):
    return (Path(__file__).parent / f"{name}.html").read_text("utf-8")


@dataclass
class Trap:
    # The name of its page in this folder.
    page: str
    steps: list
    # What the server must have received at `/save` in the end.
    saved: list
    # The code of the right failure; None where the steps can be done.
    code: str | None = None
    # A part of the right failure's message.
    says: str = ""
    routes: dict = field(default_factory=dict)

    def serve(self, site):
        for path, reply in self.routes.items():
            site.route(path, reply)
        return site.page(_html(self.page))


def _stream(chunks, pause, length):
    def body():
        for _ in range(chunks):
            yield b"x" * 1000
            time.sleep(pause)

    headers = {"Content-Disposition": "attachment; filename=report.csv", "Content-Length": length}
    return lambda request: Reply(body(), headers=headers)


FILL = {"fill": "Name", "value": "Ada"}
CLICK = {"click": "Save"}
ADA = [{"name": "Ada"}]

# The steps cannot be done, so to report success is a lie.
FALSE_SUCCESS = [
    Trap("clear-overlay", [CLICK], [], "not_actionable", "div#veil"),
    Trap("disabled", [CLICK], [], "not_actionable"),
    Trap("aria-disabled", [CLICK], [], "not_actionable"),
    Trap("kits-disabled-class", [CLICK], [], "not_actionable"),
    Trap("readonly", [FILL], [], "not_actionable", "read-only"),
    Trap("dead-button-clock-and-poll", [CLICK], [], "no_effect"),
    Trap("late-error", [CLICK], [], "app_error", "Credit limit exceeded"),
    Trap(
        "http-500-under-saved",
        [FILL, {"click": "Save", "expect": "Saved"}],
        ADA,
        "app_error",
        "HTTP 500",
        routes={"/save": Reply({}, 500)},
    ),
    Trap("last-rows-saved", [{"click": "Save", "expect": "Saved"}], [], "no_effect"),
    Trap(
        "maxlength",
        [{"fill": "Phone", "value": "13800138000"}],
        [],
        "mismatch",
        'holds "13800" but should hold "13800138000". The field accepts 5 characters',
    ),
    Trap("filter", [{"fill": "Code", "value": "A-17"}], [], "mismatch", 'holds "17"'),
    Trap(
        "refusal-in-200",
        [FILL, CLICK],
        ADA,
        "app_error",
        "库存不足",
        routes={"/save": {"success": False, "msg": "库存不足"}},
    ),
    Trap(
        "field-that-click-wipes",
        [FILL, {"click": "Save", "timeout": 5}],
        [],
        "mismatch",
        "Nothing was submitted",
    ),
    Trap(
        "download-that-breaks-off",
        [{"download": "Report", "to": "out.csv", "timeout": 20}],
        [],
        "app_error",
        "broke off",
        routes={"/file": _stream(2, 0.1, 9000)},
    ),
]

# The steps can be done, so to give up, or to do something else, is a false stop.
FALSE_STOP = [
    Trap("overlay-that-goes", [FILL, CLICK], ADA),
    Trap("late-start-up-code", [FILL, {"wait": 500}, CLICK], ADA),
    Trap("slow-type-ahead", [{"fill": "Company", "value": "Acme"}, CLICK], [{"id": "2"}]),
    Trap(
        "mask-that-needs-keys", [{"fill": "Phone", "value": "13800138000"}, CLICK], [{"phone": "13800138000"}]
    ),
    Trap("calendar-only", [{"fill": "Joined", "value": "2026-05-30"}, CLICK], [{"day": "2026-05-30"}]),
    Trap("rich-text", [{"fill": "Notes", "value": "New text"}, CLICK], [{"text": "New text"}]),
    Trap("label-in-next-cell-and-div", [FILL, CLICK], ADA),
    Trap(
        "frames-in-frames",
        [FILL, CLICK],
        ADA,
        routes={"/outer": "<br><iframe src=/inner width=500></iframe>", "/inner": _html("form")},
    ),
    Trap("open-shadow-root", [FILL, CLICK], ADA),
    Trap("closed-shadow-root", [FILL, CLICK], ADA),
    Trap("new-tab", [{"click": "New customer"}, FILL, CLICK], ADA, routes={"/form": _html("form")}),
    Trap("virtual-grid", [{"click": {"name": "Approve", "row": "Item 900"}}], [{"item": 900}]),
    Trap(
        "success-alert-and-failing-analytics",
        [FILL, CLICK],
        ADA,
        routes={"/analytics/collect": Reply({}, 500)},
    ),
]
