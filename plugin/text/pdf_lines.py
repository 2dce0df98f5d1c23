"""A page's lines in reading order, whatever order its words were drawn in."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from plugin.text.pdf_words import Page, Word

_EDGE_SHARE = 0.09
# These are shares of the type's size.
_SAME_LINE, _WIDEST_SPACE = 0.55, 0.9
_FEW = 3

# Words that were drawn one after another on a line, with no wide gap.
_Run = list[Word]


@dataclass(frozen=True)
class Line:
    text: str
    page: int
    height: float
    at_top_or_bottom: bool


def lines_of(page: Page, number: int) -> Iterator[Line]:
    """Sideways text is left out: it is a stamp in the margin, or belongs to a figure."""
    words = _without_margin_numbers([word for word in page.seen if word.style.upright])
    for column in _columns(list(_runs(words))):
        for row in _rows(column):
            at_edge = not _EDGE_SHARE < row[0].baseline / max(page.height, 1) < 1 - _EDGE_SHARE
            yield Line(spelled(row), number, max(word.style.size for word in row), at_edge)


def spelled(words: Sequence[Word]) -> str:
    def gap(before: Word, word: Word) -> str:
        letter = (word.box.right - word.box.left) / max(1, len(word.text))
        touching = abs(word.box.left - before.box.right) < letter / 6
        return "" if _follows(before, word) and (word.joined or touching) else " "

    return "".join([words[0].text, *(gap(a, b) + b.text for a, b in pairwise(words))])


def _without_margin_numbers(words: Sequence[Word]) -> list[Word]:
    """Line numbers differ, and stand above one another, where hardly any other word stands."""
    others = [word.box for word in words if not word.text.isdecimal()]
    lefts, rights = sorted(box.left for box in others), sorted(box.right for box in others)

    def strip_of(word: Word) -> int | None:
        middle = (word.box.left + word.box.right) / 2
        crossing = bisect_left(lefts, middle) - bisect_left(rights, middle)
        return round(middle / 10) if word.text.isdecimal() and crossing < _FEW else None

    strips = [strip_of(word) for word in words]
    counts = Counter(strip for strip, _ in {*zip(strips, (w.text for w in words), strict=True)})
    return [
        word
        for word, strip in zip(words, strips, strict=True)
        if strip is None or sum(counts[strip + step] for step in (-1, 0, 1)) < _FEW
    ]


def _follows(before: Word, word: Word) -> bool:
    size = max(before.style.size, word.style.size)
    near = -size < word.box.left - before.box.right < _WIDEST_SPACE * size
    return near and abs(word.baseline - before.baseline) < _SAME_LINE * size


def _runs(words: Sequence[Word]) -> Iterator[_Run]:
    breaks = [at for at in range(1, len(words)) if not _follows(words[at - 1], words[at])]
    return (list(words[a:b]) for a, b in pairwise([0, *breaks, len(words)]) if a < b)


def _leader(run: _Run) -> Word:
    """It is no subscript or footnote mark, so it gives the line's height on the page."""
    return max(run, key=lambda word: (round(word.style.size), len(word.text)))


def _columns(runs: list[_Run]) -> list[list[_Run]]:
    """A line across both columns ends the pair above it, and a new pair starts below."""
    if (gutter := _gutter(runs)) is None:
        return [runs]

    def spans(run: _Run) -> bool:  # an equation that is a little too wide does not
        less, more = sorted((gutter - run[0].box.left, run[-1].box.right - gutter))
        return less > more / 4

    across = sorted(_leader(run).baseline for run in runs if spans(run))
    columns: dict[tuple[int, int], list[_Run]] = defaultdict(list)
    for run in runs:
        leader = _leader(run)
        slack = _SAME_LINE * leader.style.size
        band = bisect_left(across, leader.baseline - slack)
        beside_one = band < len(across) and across[band] < leader.baseline + slack
        on_the_right = run[0].box.left + run[-1].box.right > 2 * gutter
        columns[band, 2 if beside_one else on_the_right].append(run)
    return [columns[key] for key in sorted(columns)]


def _gutter(runs: Sequence[_Run]) -> float | None:
    """Find the place near the middle that has the most long lines wholly on either side."""
    if not runs:
        return None
    lefts, rights = np.array([(run[0].box.left, run[-1].box.right) for run in runs]).T
    width = rights.max() - lefts.min()
    long = rights - lefts > width / 4
    places = lefts.min() + width * np.linspace(0.35, 0.65, 61)
    on_left, on_right = rights[long, None] < places, lefts[long, None] > places
    merits = np.minimum(on_left.sum(axis=0), on_right.sum(axis=0))
    if merits.max() < _FEW:
        return None
    crossed = ((lefts[:, None] < places) & (places < rights[:, None])).sum(axis=0)
    clearness = np.where(merits >= _FEW, -crossed, -np.inf)
    return float(np.median(places[clearness == clearness.max()]))


def _rows(runs: Sequence[_Run]) -> Iterator[list[Word]]:
    rows: list[tuple[Word, list[_Run]]] = []
    for leader, run in sorted(((_leader(run), run) for run in runs), key=lambda p: p[0].baseline):
        if not rows or leader.baseline - rows[-1][0].baseline > _SAME_LINE * leader.style.size:
            rows.append((leader, []))
        rows[-1][1].append(run)
    for _, row in rows:
        yield [word for run in sorted(row, key=lambda run: run[0].box.left) for word in run]
