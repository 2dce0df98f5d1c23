"""What a run reports: the task's prediction file, tables of F1, and a confusion matrix."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure as Picture
from numpy.typing import NDArray

from plugin.records import TAGS
from training.corpora.pragtag import LabelledReview
from training.pragtag.evaluate import Tally
from training.pragtag.train import Trained
from training.tables import REPORT_FILE, table, with_interval

_PICTURE_FILE = "confusion.png"
_PREDICTIONS_FILE = "predicted.json"


def write_report(trained: Trained, test: Sequence[LabelledReview], title: str, out: Path) -> None:
    tags = trained.tags(trained.plan.stages[-1], test)
    tally, all_todo = Tally.of(test, tags), Tally.of_all_todo(test)
    _write_predictions(test, tags, out / _PREDICTIONS_FILE)
    _draw(tally.confusions.sum(axis=0), out / _PICTURE_FILE)
    by_domain = (
        _beside(domain or "(none)", tally.within(domain), all_todo.within(domain), None)
        for domain in sorted(set(tally.domains))
    )
    by_tag = (_beside(name, tally, all_todo, tag) for tag, name in enumerate(TAGS))
    parts = [
        f"# {title}",
        f"Trained on {trained.plan.data}. Brackets hold 95% bootstrap intervals over reviews. "
        f"Validation is {len(trained.plan.study.validation)} reviews of the corpus named first, "
        f"with that corpus's labels. The test set has {len(test)} reviews of PragTag-2023, and "
        "nothing was chosen on it.",
        "## Macro-F1 by stage",
        f"It is taken within each domain, and averaged. Always answering Todo scores "
        f"{all_todo.f1():.3f} on the test set. The last row is the checkpoint.",
        table(["Stage", "Validation", "Test", "Test gain on row 1"], _stages(trained, test)),
        "## Test set by domain",
        table(["Domain", "Macro-F1", "Always Todo"], by_domain),
        "## Test set by tag",
        table(["Tag", "F1 over all domains", "Always Todo"], by_tag),
        f"![Confusion matrix of the test set]({_PICTURE_FILE})\n",
    ]
    (out / REPORT_FILE).write_text("\n\n".join(parts), encoding="utf-8")


def _stages(trained: Trained, test: Sequence[LabelledReview]) -> Iterator[list[str]]:
    stages, validation = trained.plan.stages, trained.plan.study.validation
    first = Tally.of(test, trained.tags(stages[0], test))
    for stage in stages:
        seen = Tally.of(validation, trained.tags(stage, validation))
        tally = Tally.of(test, trained.tags(stage, test))
        yield [
            stage.name,
            "not held out" if stage.saw_validation else with_interval(seen.f1, len(validation)),
            with_interval(tally.f1, len(test)),
            "" if stage is stages[0] else with_interval(partial(tally.gain, first), len(test)),
        ]


def _beside(name: str, tally: Tally, baseline: Tally, tag: int | None) -> list[str]:
    ours, theirs = (t.f1 if tag is None else partial(t.tag_f1, tag) for t in (tally, baseline))
    count = len(tally.domains)
    return [name, with_interval(ours, count), f"{theirs(np.arange(count)):.3f}"]


def _write_predictions(test: Sequence[LabelledReview], tags: NDArray[np.intp], path: Path) -> None:
    names = (TAGS[tag] for tag in tags)
    records = [{"id": r.id, "labels": list(islice(names, len(r.sentences)))} for r in test]
    path.write_text(json.dumps(records, indent=1), encoding="utf-8")


def _draw(confusion: NDArray[np.float64], path: Path) -> None:
    shares = confusion / np.maximum(1, confusion.sum(axis=1, keepdims=True))
    picture = Picture(figsize=(6, 5.6), layout="constrained")
    axes = picture.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(len(TAGS)), TAGS)
    axes.set_yticks(range(len(TAGS)), TAGS)
    axes.set(xlabel="Predicted", ylabel="True", title="Test sentences, shaded by share of row")
    for (row, column), count in np.ndenumerate(confusion):
        colour = "white" if shares[row, column] > 0.55 else "black"
        axes.text(column, row, f"{count:.0f}", ha="center", va="center", color=colour)
    picture.savefig(path, dpi=120)
