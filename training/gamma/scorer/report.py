"""The tables of a scorer's report."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np

from plugin.records import Part
from training.gamma.scorer.baseline import Baseline
from training.gamma.scorer.corpus import HIGH, LEAST_PAPERS, TYPICAL, Corpus, Role
from training.gamma.scorer.figures import share, spearman, weak_in_shortlist
from training.gamma.scorer.last_stage import CHOICES, weigh
from training.gamma.scorer.passages import PassageModel
from training.gamma.scorer.stack import HeldOut, Stack
from training.tables import cell, table, written


def data_table(corpus: Corpus) -> str:
    rows = []
    for venue in np.unique(corpus.venues):
        own = corpus.venues == venue
        scores = (paper.scores for paper in compress(corpus.papers, own))
        ratings = [found["recommendation"] for found in scores if "recommendation" in found]
        high = f"{np.mean(ratings) + (HIGH - TYPICAL) * np.std(ratings):.2f}" if ratings else ""
        rows.append([venue, *(f"{(own & corpus.playing(role)).sum():,}" for role in Role), high])
    return table(["Venue", *(role.name.title() for role in Role), "A high rating, from"], rows)


def validation_table(stack: Stack) -> str:
    """Each paper is left out of the last stage in turn. Only validation papers are counted."""
    corpus, rows = stack.corpus, []
    for aspect, part in stack.readings():
        seen = stack.fitted(aspect, part)
        inputs = {k: v[seen] for k, v in stack.unseen_inputs(aspect, part, frozenset()).items()}
        values, shown = corpus.values[aspect][seen], corpus.playing(Role.VALIDATION)[seen]
        if shown.sum() >= LEAST_PAPERS:
            margins = (weigh(inputs, values, kinds).left_out for kinds in CHOICES)
            cells = (cell(spearman(found[shown], values[shown])) for found in margins)
            rows.append([aspect, part, f"{shown.sum():,}", *cells])
    return table(["Aspect", "Read", "Papers", *map(" + ".join, CHOICES)], rows)


def test_table(corpus: Corpus, results: Sequence[HeldOut]) -> str:
    header = ["Venue", "Aspect", "Read", "Papers", "Ours", "TF-IDF", "Difference"]
    rows = sorted(_test_rows(corpus, results), key=lambda row: row[0])
    return table([*header, "Bottom tenth truly in the bottom quarter", "By chance"], rows)


def control_table(corpus: Corpus, encoder: PassageModel, control: PassageModel, role: Role) -> str:
    """Compare the encoders alone, on abstracts."""
    papers, rows = corpus.playing(role), []
    margins = [model.margins("abstract", papers) for model in (encoder, control)]
    for at, (aspect, values) in enumerate(corpus.values.items()):
        own = papers & corpus.having("abstract", aspect)
        if own.sum() >= LEAST_PAPERS:
            ours, theirs = (spearman(found[own, at], values[own]) for found in margins)
            rows.append([aspect, f"{own.sum():,}", cell(ours), cell(theirs), cell(ours - theirs)])
    weight = f"λ = {encoder.settings.denoising_weight:g}"
    return table(["Aspect", f"{role.name.title()} papers", weight, "λ = 0", "Difference"], rows)


def _test_rows(corpus: Corpus, results: Sequence[HeldOut]) -> Iterator[list[str]]:
    @cache
    def baseline(venue: str, part: Part) -> Baseline:
        return Baseline(corpus, venue, part)

    for held in results:
        aspect, part = held.stage.name, held.stage.part
        for venue in np.unique(corpus.venues[held.papers]):
            own = held.papers & (corpus.venues == venue)
            if own.sum() >= LEAST_PAPERS:
                answers = held.found.score, baseline(venue, part).scores(aspect)
                ours, theirs = (spearman(a[own], corpus.values[aspect][own]) for a in answers)
                weak, chance = weak_in_shortlist(corpus, held, own, 10)
                cells = [*map(cell, (ours, theirs, ours - theirs)), written(share(weak))]
                yield [venue, aspect, part, f"{own.sum():,}", *cells, f"{chance:.3f}"]
