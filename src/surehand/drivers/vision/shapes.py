"""Finding the rectangles that fields, buttons and checkboxes are drawn as."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from surehand.drivers.vision.box import Box
from surehand.drivers.vision.pixels import Picture, crop, is_flat

_EDGE = 10
_SMALLEST, _LARGEST_SQUARE = 8, 48
# Rounded corners and a drop-down's arrow take a little off a rectangle.
_FULL = 0.88
_HIGHLIGHT = 60


@dataclass(frozen=True)
class Shapes:
    # The insides of closed rectangles, and small squares that stand apart, with their outlines.
    rectangles: list[Box]
    squares: list[Box]


def find_shapes(picture: Picture) -> Shapes:
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY).astype(np.int16)
    smooth = np.ones(grey.shape, np.uint8)
    smooth[:, 1:] &= np.abs(np.diff(grey, axis=1)) < _EDGE
    smooth[1:] &= np.abs(np.diff(grey, axis=0)) < _EDGE
    rectangles = [box for box, region in _regions(smooth, 4) if _is_rectangle(region)]
    edges = 1 - smooth
    squares = [box for box, region in _regions(edges, 8) if _is_square(box, region, edges)]
    return Shapes(_joined(rectangles, picture), squares)


def _regions(mask: NDArray[np.uint8], connectivity: int) -> list[tuple[Box, NDArray[np.uint8]]]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    boxes = [(label, Box(*map(int, row[:4]))) for label, row in enumerate(stats) if label]
    return [
        (box, (labels[box.y : box.bottom, box.x : box.right] == label).astype(np.uint8))
        for label, box in boxes
        if min(box.width, box.height) >= _SMALLEST
    ]


def _is_rectangle(region: NDArray[np.uint8]) -> bool:
    hull = cv2.convexHull(np.argwhere(region).astype(np.int32))
    return bool(cv2.contourArea(hull) >= _FULL * (region.shape[0] - 1) * (region.shape[1] - 1))


def _is_square(box: Box, region: NDArray[np.uint8], edges: NDArray[np.uint8]) -> bool:
    if abs(box.width - box.height) > 2 or box.width > _LARGEST_SQUARE:
        return False
    sides = (
        region[:2].max(axis=0),
        region[-2:].max(axis=0),
        region[:, :2].max(axis=1),
        region[:, -2:].max(axis=1),
    )
    # 国 and 回 are squares too, but the next character follows at once.
    apart = not edges[box.y : box.bottom, box.right : box.right + max(3, box.width // 4)].any()
    return apart and all(side.mean() >= 0.8 for side in sides)


def _joined(boxes: list[Box], picture: Picture) -> list[Box]:
    """Selected text cuts its field in two, and so does the caret."""
    joined: list[Box] = []
    for box in sorted(boxes):
        index = next((index for index, left in enumerate(joined) if _one_field(left, box, picture)), None)
        if index is None:
            joined.append(box)
        else:
            joined[index] = Box.around([joined[index], box])
    return joined


def _one_field(left: Box, right: Box, picture: Picture) -> bool:
    if not 0 <= right.x - left.right <= 5 or abs(right.y - left.y) + abs(right.bottom - left.bottom) > 4:
        return False
    shades = [float(np.median(crop(picture, box))) for box in (left, right)]
    # Text runs right up to a caret, and never up to a border.
    end = crop(picture, Box.between(left.right - left.height / 5, left.y + 2, left.right, left.bottom - 2))
    return abs(shades[0] - shades[1]) > _HIGHLIGHT or not is_flat(end)
