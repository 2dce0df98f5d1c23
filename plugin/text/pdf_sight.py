"""Whether a reader can see a word of a PDF, by how it is drawn and by a picture of its page."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_SMALLEST_POINTS = 2.5
_LEAST_CONTRAST = 24  # of 255 greys
_LIGHT = 200


@dataclass(frozen=True, slots=True)
class Box:
    """In points, from the top left corner of the page as it is shown."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True, slots=True)
class Style:
    """`grey` runs from 0 for black to 255 for white. Text without ink has none."""

    size: float
    grey: float | None
    upright: bool


@dataclass(frozen=True)
class Picture:
    greys: NDArray[np.uint8]
    scale: float

    def shows(self, box: Box, style: Style, scanned: bool) -> bool:
        """On a `scanned` page, text without ink is what OCR has read in the picture."""
        if style.size < _SMALLEST_POINTS or (style.grey is None and not scanned):
            return False
        patch = self.greys[self._span(box.top, box.bottom), self._span(box.left, box.right)]
        if not patch.size or patch.max() - patch.min() < _LEAST_CONTRAST:
            return False
        # The contrast may be that of other text, with this laid over it in the paper's colour.
        if style.grey is not None and style.grey > _LIGHT:
            return abs(style.grey - float(np.median(patch))) >= _LEAST_CONTRAST
        return True

    def _span(self, start: float, end: float) -> slice:
        return slice(max(0, math.floor(start * self.scale)), max(0, math.ceil(end * self.scale)))
