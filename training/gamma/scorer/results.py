"""Writing the checkpoint, with its card's text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save

from plugin.models.manifest import WORDS_FILE, AspectSpec, Figure, Line, ScorerSpec
from plugin.models.scoring import HIGHEST, LOWEST, WORDS
from plugin.records import ASPECTS, PARTS
from training.checkpoint import Checkpoint, save_checkpoint, withdraw_checkpoint
from training.gamma.scorer.corpus import FITTED, HIGH, TESTED, TYPICAL, Role
from training.gamma.scorer.figures import measured
from training.gamma.scorer.stack import HeldOut, Stack
from training.loop import write_whole

_FAMILIAR_SHARE = 0.995
_PAPERS_FOR_A_LIMIT = 200
_SIFTED = (
    "Venues that publish few but accepted papers count for less in training. They take part in "
    "the last stage and in the figures only where an aspect has too few other papers."
)
_LIMITS = (
    "Names, affiliations, thanks, venue headers and sentences with links are removed first. "
    "Accepted papers are often stored as they were revised after review, and that added text "
    "cannot be removed, so skill on fresh submissions may be lower than measured. A venue that "
    "publishes mostly accepted papers shows little of weak ones. The model follows topic, style "
    "and length, and so shares reviewers' tastes. It cannot tell whether a paper is right."
)


def write_checkpoint(
    stack: Stack, results: Sequence[HeldOut], credit: str, out: Path
) -> ScorerSpec:
    aspects = [measured(stack.corpus, held) for held in results]
    first = {aspect.name: aspect for aspect in aspects if aspect.part == "abstract"}
    corpus, settings = stack.corpus, stack.encoder.settings
    openings = corpus.texts("opening", corpus.having("opening") & corpus.playing(*TESTED))
    spec = ScorerSpec(
        aspects=tuple(first.get(name) or _unlearned(name) for name in ASPECTS),
        longer=tuple(aspect for aspect in aspects if aspect.part != "abstract"),
        max_tokens=settings.max_tokens,
        reads_parts=True,
        unknown_words_limit=_unknown_words_limit(stack),
        shortest_body=min((len(text.split()) for text in openings), default=0),
    )
    lexicon: dict[str, NDArray[Any]] = {}
    for part in PARTS:
        users = {a.name for a in aspects for i in a.inputs if i.name == f"{part}.{WORDS}"}
        lexicon |= stack.words[part].tensors(sorted(users))
    withdraw_checkpoint(out)
    write_whole(out / WORDS_FILE, save(lexicon))
    method = _method(stack, credit)
    checkpoint = Checkpoint(encoder=settings.encoder, model=spec, members=1, method=method)
    save_checkpoint(out, checkpoint, [stack.encoder.model])
    return spec


def _unlearned(name: str) -> AspectSpec:
    """An aspect that the corpus hardly scores gets the middle of the scale, and all its range."""
    unknown = {"value": 0, "low": -1, "high": 1, "baseline": 0}
    return AspectSpec(
        name=name,
        score=Line(intercept=TYPICAL, slope=0),
        log_odds=Line(intercept=-0.8, slope=0),  # of half a deviation above the mean
        error_range=(LOWEST - TYPICAL, HIGHEST - TYPICAL),
        skill=Figure(
            metric="Spearman", count=0, data="papers", baseline_name="guessing", **unknown
        ),
    )


def _unknown_words_limit(stack: Stack) -> float | None:
    abstracts = stack.corpus.texts("abstract", stack.corpus.playing(Role.VALIDATION))
    if len(abstracts) < _PAPERS_FOR_A_LIMIT:
        return None
    shares = list(map(stack.words["abstract"].vocabulary.unknown_share, abstracts))
    return float(np.quantile(shares, _FAMILIAR_SHARE))


def _method(stack: Stack, credit: str) -> str:
    corpus, settings = stack.corpus, stack.encoder.settings
    train, pool = (int(corpus.playing(role).sum()) for role in (Role.TRAIN, Role.UNLABELLED))
    paragraphs = [
        f"Papers come from {', '.join(np.unique(corpus.venues))}. {credit}",
        f"Γ-Trans took {stack.encoder.steps:,} steps (learning rate {settings.learning_rate:g}, "
        f"noise {settings.noise:g}, λ {settings.denoising_weight:g}) over passages of {train:,} "
        f"scored and {pool:,} unlabelled papers. A last stage weighs its mean over each part's "
        "passages, with the part's words and plain counts where they help. That stage and the "
        f"calibration are fitted on {corpus.playing(*FITTED).sum():,} further papers. Figures are "
        f"from {corpus.playing(*TESTED).sum():,} papers: test papers of large venues, and "
        "cross-validated ones of small venues.",
        f"A score of {TYPICAL:g} is the mean of a paper's venue, and one point is that venue's "
        f"standard deviation. High means {HIGH:g} or more.",
        *([_SIFTED] if corpus.sifted.any() else []),
        _LIMITS,
    ]
    return "\n\n".join(paragraphs)
