"""Pictures of a tab, with every text that holds a secret painted over."""

import io
from contextlib import suppress

from surehand.core.secret import Redactor
from surehand.drivers.browser.tab import Tab, Unsteady

Box = tuple[float, float, float, float]
_MARGIN = 2


async def picture(tab: Tab, redactor: Redactor, *, whole: bool) -> bytes | None:
    """None while the page is being replaced."""
    with suppress(Unsteady):
        # Text can move or appear while the picture is taken, so it is looked for before and after.
        boxes = await _secret_boxes(tab, redactor, whole)
        taking = tab.page.screenshot(full_page=whole, scale="css", caret="initial")
        png = await tab.unless_leaving(tab.page.main_frame, taking)
        boxes += await _secret_boxes(tab, redactor, whole)
        return _painted(png, boxes) if boxes else png
    return None


async def _secret_boxes(tab: Tab, redactor: Redactor, whole: bool) -> list[Box]:
    replies = await tab.ask_all("textBoxes", lambda _: [whole])
    right, down = replies[0].value["scroll"] if whole else (0, 0)
    boxes = []
    for reply in replies:
        for text, *edges in reply.value["boxes"]:
            if redactor.finds(text):
                start, end = [await tab.in_window(reply.frame, *corner) for corner in (edges[:2], edges[2:])]
                boxes.append((start["x"] + right, start["y"] + down, end["x"] + right, end["y"] + down))
    return boxes


def _painted(png: bytes, boxes: list[Box]) -> bytes:
    from PIL import Image, ImageDraw

    image = Image.open(io.BytesIO(png))
    for left, top, right, bottom in boxes:
        ImageDraw.Draw(image).rectangle(
            (left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN), "#444"
        )
    painted = io.BytesIO()
    image.save(painted, "PNG")
    return painted.getvalue()
