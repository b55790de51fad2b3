"""The script that runs in every frame, put together from the files in `page/`."""

from functools import cache
from importlib.resources import files

_PARTS = (
    "dom causes roles names rows panes pager find forms alerts pointer changes fields options calendar"
    " tables reading snapshot api inspect naming likeness record vigil"
)


@cache
def page_script() -> str:
    folder = files(__package__) / "page"
    body = "\n".join((folder / f"{name}.js").read_text("utf-8") for name in _PARTS.split())
    return f'(() => {{ "use strict"; if (window.__surehand) return;\n{body}\n}})();'
