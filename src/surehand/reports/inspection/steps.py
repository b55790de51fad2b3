"""The rules for what only a flow's steps bring to light."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from surehand.core.errors import Code
from surehand.core.outcome import Outcome, Verdict
from surehand.reports.inspection.findings import Rule


@dataclass(frozen=True)
class Trial:
    """One step as it went."""

    outcome: Outcome
    commit: bool = False
    # It only put a value in, and a write request followed.
    wrote_on_input: bool = False
    waits: Sequence[str] = ()

    def failed(self, *codes: Code) -> bool:
        return self.outcome.verdict is Verdict.FAILED and self.outcome.code in codes


STEP_RULES: dict[Rule, Callable[[Trial], bool]] = {
    Rule(
        "step-not-found", "detectability", "high",
        "The step's control was not found.",
        "Give the control the name that a person would use, or correct the flow's target.",
    ): lambda trial: trial.failed(Code.NOT_FOUND),
    Rule(
        "step-ambiguous", "predictability", "high",
        "Several controls match the step.",
        'Give each its own name, or add "row" or "within" to the flow\'s target.',
    ): lambda trial: trial.failed(Code.AMBIGUOUS),
    Rule(
        "step-wrote-on-input", "predictability", "high",
        "Entering a value sent a write.",
        'Save only when a button is pressed. If the request only reads, list it in "read_endpoints".',
    ): lambda trial: trial.wrote_on_input,
    Rule(
        "step-value-changed", "recovery", "high",
        "The field changed the value without a word.",
        "Keep what was typed, and mark the field invalid with a message.",
    ): lambda trial: trial.failed(Code.MISMATCH),
    Rule(
        "step-refused-late", "recovery", "low",
        "The values were refused only once they were submitted.",
        "Check each field as it is left, and mark it invalid there.",
    ): lambda trial: trial.commit and trial.failed(Code.APP_ERROR),
    Rule(
        "step-blocked", "timing", "medium",
        "The step found its control covered or unusable.",
        'Show controls only once they work, and set aria-busy="true" until then.',
    ): lambda trial: trial.failed(Code.NOT_ACTIONABLE) or any("covered by" in wait for wait in trial.waits),
    Rule(
        "step-no-signal", "timing", "high",
        "Nothing showed what came of the step.",
        'Announce each result in an element with role="status", and have the step "expect" it.',
    ): lambda trial: trial.failed(Code.NO_EFFECT, Code.TIMEOUT)
    or (trial.commit and trial.outcome.verdict in (Verdict.UNVERIFIED, Verdict.IN_DOUBT)),
}  # fmt: skip


def judge_step(trial: Trial) -> Iterator[Rule]:
    return (rule for rule, broken in STEP_RULES.items() if broken(trial))
