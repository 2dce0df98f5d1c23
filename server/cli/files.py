"""`chairside tag`, `score` and `extract`."""

import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from plugin.files.inputs import read_papers, read_pdf, read_reviews
from plugin.files.results import score_result, tag_result
from plugin.files.source import read_source
from plugin.models.manifest import INTERVAL_COVERAGE
from plugin.models.scorer import Scorer
from plugin.models.tagger import Tagger
from plugin.notes.scores import HIDDEN_TEXT
from plugin.text.paper import prepare_paper
from server.cli.terminal import progress_bars, show
from server.settings import Settings

T = TypeVar("T")


def tag_files(settings: Settings, files: Sequence[Path], as_json: bool) -> None:
    reviews = [review for file in files for review in read_reviews(read_source(file))]
    tagger = Tagger(settings.tagger, settings.device, settings.fast_tagger)
    for review in _tracked(reviews, "Tagging"):
        result = tag_result(tagger, review)
        if as_json:
            print(json.dumps(result))
            continue
        show("\n".join([review.id, *map(_tag_line, result["sentences"]), ""]))
    if not as_json:
        origin = f"A ? marks an unsure tag. Machine-made by {tagger.version}:"
        show("\n".join([origin, *map(str, tagger.spec.figures)]))


def _tag_line(sentence: dict[str, Any]) -> str:
    verdict = "not tagged: not English"
    if sentence["tagged"]:
        tag = sentence["tag"] + "?" * sentence["unsure"]
        verdict = f"{tag:<10}  {sentence['confidence']:.2f}  {sentence['aspect'] or ''}"
    return f"  {verdict:<29}  {' '.join(sentence['text'].split())}"


def score_files(settings: Settings, files: Sequence[Path], as_json: bool) -> None:
    papers = [paper for file in files for paper in read_papers(read_source(file))]
    scorer = Scorer(settings.scorer, settings.device)
    for paper in _tracked(papers, "Scoring"):
        result = score_result(scorer, paper)
        if as_json:
            print(json.dumps(result))
            continue
        show(f"{paper.id}: {' '.join(paper.paper.title.split())} (read: {result['read']})")
        if paper.paper.hidden:
            show(f"  {HIDDEN_TEXT} It starts on {paper.paper.hidden}")
        if result["caution"]:
            show(f"  The text is {result['caution']}, so no measured skill applies.")
        show(f"  {'aspect':<14}  score  {INTERVAL_COVERAGE:.0%} range   p_high  skill")
        for aspect in scorer.spec.given(result["part"]):
            found, skill = result["aspects"][aspect.name], aspect.skill
            low, high = found["interval"]
            show(
                f"  {aspect.name:<14}  {found['score']:<5.1f}  {low:.1f} to {high:.1f}  "
                f"{found['p_high']:<6.2f}  {skill.value:5.2f} ({skill.low:.2f} to {skill.high:.2f})"
                f"{'' if found['validated'] else ', not validated'}"
            )
        show("")
    if not as_json:
        show(
            f"Machine-made by {scorer.version}. Scores run from 1 to 5. Skill is the held-out "
            "Spearman correlation\nwith reviewers' means, with its 95% interval; 0 is guessing."
        )


def extract_file(file: Path, as_json: bool) -> None:
    source = read_source(file)
    paper = read_pdf(source)
    if as_json:
        print(json.dumps({"id": source.stem, **asdict(paper)}))
    else:
        show(prepare_paper(paper))
        if paper.hidden:
            print(f"{HIDDEN_TEXT} --json quotes it.", file=sys.stderr)


def _tracked(items: Sequence[T], label: str) -> Iterator[T]:
    """Results that go to the terminal are their own progress bar."""
    if sys.stdout.isatty():
        yield from items
        return
    with progress_bars(transient=True) as progress:
        yield from progress.track(items, description=label)
