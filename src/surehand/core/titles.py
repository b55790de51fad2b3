"""Matching a window's title."""

import re

from surehand.core.values import fold


def title_matches(pattern: str, title: str, *, whole: bool = False) -> bool:
    """Whether a title has this part or, with `whole`, is no more than it. `*` stands for anything."""
    wanted = ".*".join(re.escape(fold(part)) for part in pattern.split("*"))
    return bool((re.fullmatch if whole else re.search)(wanted, fold(title)))
