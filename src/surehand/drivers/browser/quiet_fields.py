"""The fields that have been seen to offer no suggestions, so that none are waited for again."""

from collections import Counter

from surehand.drivers.browser.replies import FieldFacts

# A type-ahead may keep still for a shorter text.
_TELLING_LENGTH = 4
_FILLS_TO_LEARN = 2


class QuietFields:
    def __init__(self) -> None:
        self._quiet: Counter[str] = Counter()
        self._answered: set[str] = set()

    def note(self, name: str, text: str, *, answered: bool) -> None:
        """A fill has waited for suggestions. It was `answered` by some, or by a request."""
        if answered:
            self._answered.add(name)
        else:
            self._quiet[name] += len(text) >= _TELLING_LENGTH

    def includes(self, name: str, field: FieldFacts) -> bool:
        if not field["suggests"]:
            return name in self._quiet
        # Type-aheads turn the browser's own suggestions off, but so do many plain forms.
        return not field["typeAhead"] and name not in self._answered and self._quiet[name] >= _FILLS_TO_LEARN
