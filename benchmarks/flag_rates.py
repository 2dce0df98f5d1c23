"""`python -m benchmarks.flag_rates`: how often each flag fires on real reviews."""

import json
import random
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from plugin.attention.flags import OF_REVIEWS, Flag, Reason, Thresholds
from plugin.attention.likeness import bands_of, phrases_of, shared
from plugin.attention.reviews import MakeUp, disagreement, review_flags
from plugin.command import run_function
from plugin.files.inputs import review_from
from plugin.files.records import Record, read_records
from plugin.files.source import read_source
from plugin.models.tagger import Tagger
from plugin.venue.forms import leading_number
from plugin.venue.records import Rating
from server.settings import load_settings
from training.bootstrap import resamples, summarised


def main(file: Path, papers: int = 150, cache: Path = Path("runs/flag_rates.json")) -> None:
    """Tag a sample of FILE's papers, whose nested reviews rate from 1 to 10, and count flags.

    Thresholds come from the usual settings. The tags' counts are cached, to try others quickly.
    """
    limits, every = load_settings(None), read_records(read_source(file)) or []
    sample = random.Random(0).sample(every, min(papers, len(every)))
    make_ups = _make_ups([review for paper in sample for review in paper.reviews()], cache)
    copies = _copies([review for paper in every for review in paper.reviews()], limits)
    counts, sizes = [], np.array([len(paper.reviews()) for paper in sample])
    for paper in sample:
        ratings = {review.id: _rating(review) for review in paper.reviews()}
        found = [*disagreement(ratings, limits)]
        for key, rating in ratings.items():
            found += review_flags(key, make_ups[key], rating, limits)
            found += [Flag(key, Reason.SAME_TEXT, "")] * (key in copies)
        fired = Counter(flag.reason for flag in found)
        counts.append([*(fired[reason] for reason in OF_REVIEWS), len({f.subject for f in found})])
    draws = resamples(len(sample))
    resampled = np.array(counts)[draws].sum(axis=1) / sizes[draws].sum(axis=1, keepdims=True)
    print(f"Share of the {sizes.sum():,} reviews of {len(sample)} papers, with 95% intervals:")
    for at, name in enumerate([*OF_REVIEWS.values(), "Any flag"]):
        share, low, high = summarised(resampled[:, at])
        print(f"{name:<30}{share:.1%} ({low:.1%} to {high:.1%})")
    print(f"Near-copies among the reviews of all {len(every):,} papers: {len(copies)}")


def _rating(review: Record) -> Rating | None:
    value = leading_number(review.fields.get("rating"))
    return None if value is None else Rating(value, 1, 10)


def _make_ups(reviews: list[Record], cache: Path) -> dict[str, MakeUp]:
    tagger = Tagger()
    known = json.loads(cache.read_bytes()).get(tagger.version, {}) if cache.exists() else {}
    for review in track([r for r in reviews if r.id not in known], console=Console(stderr=True)):
        known[review.id] = vars(MakeUp.of(tagger.tag(review_from(review).sentences())))
    cache.parent.mkdir(parents=True, exist_ok=True)
    cache.write_text(json.dumps({tagger.version: known}))
    return {k: MakeUp(**v | {"sentences": Counter(v["sentences"])}) for k, v in known.items()}


def _copies(reviews: list[Record], limits: Thresholds) -> set[str]:
    phrases = {r.id: phrases_of(" ".join(review_from(r).fields.values())) for r in reviews}
    filed = defaultdict(list)
    for key, own in phrases.items():
        for band in bands_of(own):
            filed[band].append(key)
    pairs = {pair for keys in filed.values() for pair in combinations(keys, 2)}
    alike = (p for p in pairs if shared(phrases[p[0]], phrases[p[1]]) >= limits.same_text_share)
    return {key for pair in alike for key in pair}


if __name__ == "__main__":
    run_function(main, "python -m benchmarks.flag_rates")
