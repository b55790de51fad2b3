"""What an inspection found, and its score."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from surehand.core.survey import Box, Part, Survey

Heading = Literal["detectability", "predictability", "recovery", "timing", "context"]
Severity = Literal["high", "medium", "low"]
HEADINGS: dict[Heading, str] = {
    "detectability": "Can each control be found, and its state be read?",
    "predictability": "Does the same step always do the same thing?",
    "recovery": "Is a mistake caught early, and can it be put right?",
    "timing": "Is it plain when work starts and when it ends?",
    "context": "Is it plain where the input goes?",
}
_POINTS: dict[Severity, int] = {"high": 12, "medium": 6, "low": 2}


@dataclass(frozen=True)
class Rule:
    name: str
    heading: Heading
    severity: Severity
    problem: str
    fix: str
    # Where a desktop program is mended in another way.
    fix_in_window: str = ""


@dataclass
class Finding:
    heading: Heading
    rule: str
    severity: Severity
    element: str
    problem: str
    fix: str
    selector: str = ""
    place: str = ""
    # Which of the inspection's screens shows it, from 0, and where on that screen's picture.
    screen: int | None = None
    box: Box | None = None
    # How many elements are just like it, as in the rows of a table.
    count: int = 1
    # The flow's file and line, for what a step ran into.
    step: str = ""


@dataclass
class Inspection:
    screens: list[Survey] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # What could not be looked at.
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> int:
        """100, less the points of each broken rule. Each further finding adds a quarter, up to double."""
        broken = Counter((one.rule, one.severity) for one in self.findings)
        lost = sum(_POINTS[severity] * min(2, 1 + (times - 1) / 4) for (_, severity), times in broken.items())
        return max(0, round(100 - lost))

    def in_order(self) -> list[Finding]:
        return sorted(
            self.findings,
            key=lambda one: (list(HEADINGS).index(one.heading), -_POINTS[one.severity], one.rule),
        )

    def json(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "screens": [{"place": screen.place, "title": screen.title} for screen in self.screens],
            "findings": [asdict(finding) for finding in self.in_order()],
            "notes": self.notes,
        }


def finding_of(rule: Rule, part: Part, survey: Survey | None) -> Finding:
    in_window = survey is not None and survey.parts[0].role == "window"
    fix = (in_window and rule.fix_in_window) or rule.fix
    place = survey.place if survey else ""
    return Finding(
        rule.heading,
        rule.name,
        rule.severity,
        str(part),
        rule.problem,
        fix,
        part.selector,
        place,
        box=part.box,
    )
