"""Balancing the tags of each domain with reworded copies of its sentences."""

import json
import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from training.corpora.pragtag import Example, LabelledReview, examples_of
from training.loop import write_whole

Reword = Callable[[str], str]
Similarity = Callable[[list[str], list[str]], list[float]]

_CANDIDATES_PER_COPY = 2


def copies_needed(reviews: Sequence[LabelledReview]) -> int:
    return sum(missing for _, missing in _short_groups(reviews))


def balancing_copies(
    reviews: Sequence[LabelledReview], reword: Reword, similarity: Similarity, seed: int
) -> list[Example]:
    """Fill each tag up to its domain's commonest, with the rewordings closest to the original."""
    random.seed(seed)  # nlpaug draws from the global generator
    copies = []
    for group, missing in _short_groups(reviews):
        originals = [example.sentence for example in group]
        rounds = math.ceil(_CANDIDATES_PER_COPY * missing / len(group))
        drawn = {reword(original): original for original in originals * rounds}
        if candidates := [candidate for candidate in drawn if candidate not in originals]:
            scores = similarity(candidates, [drawn[candidate] for candidate in candidates])
            closest = sorted(zip(scores, candidates, strict=True), reverse=True)[:missing]
            copies += [Example(candidate, group[0].label) for _, candidate in closest]
    return copies


def cached_copies(path: Path, make: Callable[[], list[Example]]) -> list[Example]:
    if not path.exists():
        write_whole(path, json.dumps(make()).encode())
    return [Example(*pair) for pair in json.loads(path.read_bytes())]


def _short_groups(reviews: Sequence[LabelledReview]) -> Iterator[tuple[list[Example], int]]:
    for domain in sorted({review.domain for review in reviews}):
        groups = defaultdict(list)
        for example in examples_of([review for review in reviews if review.domain == domain]):
            groups[example.label].append(example)
        most = max(map(len, groups.values()), default=0)
        yield from ((group, most - len(group)) for group in groups.values() if len(group) < most)
