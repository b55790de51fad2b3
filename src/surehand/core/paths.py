"""Names for files that the flow does not name itself."""

import re
from itertools import count
from pathlib import Path


def unused_path(folder: Path, suggested: str) -> Path:
    """A path in a folder at which there is no file. The name may come from a page, so it cannot lead out."""
    path = folder / (re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", suggested).strip(". ")[-150:] or "download")
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(one for one in numbered if not one.exists()) if path.exists() else path
