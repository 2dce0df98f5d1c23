"""Writing the checkpoint, with its card's text, and the report of each stage."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from plugin.models.manifest import SMALL_FOLDER, TaggerSpec
from plugin.records import SENTENCE_ASPECTS, TAGS
from training.checkpoint import Checkpoint, save_checkpoint, withdraw_checkpoint
from training.corpora.pragtag import LabelledReview, sentences_of
from training.pragtag.evaluate import Tally, f1_figure
from training.tables import REPORT_FILE, table, with_interval
from training.tagger.corpora import Corpus, joined
from training.tagger.figures import details
from training.tagger.train import System


def write_checkpoint(system: System, corpora: Sequence[Corpus], out: Path) -> TaggerSpec:
    if system.small:
        withdraw_checkpoint(out)
        write_checkpoint(system.small, corpora, out / SMALL_FOLDER)
    tested = [(c.splits.test, system.decide(c.splits.test), c.test_name) for c in corpora]
    recipe = system.learner.recipe
    spec = TaggerSpec(
        tags=TAGS,
        aspects=SENTENCE_ASPECTS if system.learner.outputs > len(TAGS) else (),
        max_tokens=recipe.max_tokens,
        temperature=system.temperature,
        context=system.context,
        small_decides_from=system.sure_from,
        figures=tuple(f1_figure(test, decision.tags, name) for test, decision, name in tested),
        details=tuple(figure for one in tested for figure in details(*one)),
    )
    method = _method(system, corpora)
    checkpoint = Checkpoint(encoder=recipe.encoder, model=spec, members=1, method=method)
    save_checkpoint(out, checkpoint, [system.learner.model()])
    return spec


def write_report(stages: Mapping[str, System], corpora: Sequence[Corpus], out: Path) -> None:
    parts = [
        "# The default tagger",
        "Macro-F1 within each domain, averaged, with 95% bootstrap intervals over reviews. Context "
        "and the cascade were fitted on validation, so those figures run high. Nothing was chosen "
        "on the test sets.",
    ]
    for corpus in corpora:
        for name, reviews in (
            ("validation", corpus.splits.validation),
            ("test", corpus.splits.test),
        ):
            parts += [
                f"## {corpus.title}: {len(reviews)} {name} reviews",
                f"Always answering Todo scores {Tally.of_all_todo(reviews).f1():.3f}.",
                table(["Stage", "Macro-F1", "Gain on row 1"], _rows(stages, reviews)),
            ]
    (out / REPORT_FILE).write_text("\n\n".join(parts) + "\n", encoding="utf-8")


def _rows(stages: Mapping[str, System], reviews: Sequence[LabelledReview]) -> Iterator[list[str]]:
    tallies = [Tally.of(reviews, system.decide(reviews).tags) for system in stages.values()]
    for name, tally in zip(stages, tallies, strict=True):
        gain = with_interval(partial(tally.gain, tallies[0]), len(reviews))
        yield [name, with_interval(tally.f1, len(reviews)), "" if tally is tallies[0] else gain]


def _method(system: System, corpora: Sequence[Corpus]) -> str:
    labelled, learner = joined(corpora), system.learner
    data = [f"{len(c.splits.train)} reviews of {c.title} ({c.credit})" for c in corpora]
    if extra := len({e.sentence for e in learner.data.examples} - {*sentences_of(labelled.train)}):
        data.append(f"{extra:,} sentences of other reviews, model-labelled by the large tagger")
    paragraphs = [
        f"Trained for {learner.schedule()} on:",
        "\n".join(f"- {line}" for line in data),
        "The terms of that data apply to this model. A sentence's place in the review and its "
        "neighbours' likely tags are weighed in. Their weight and the confidence are fitted on "
        f"{len(labelled.validation)} further reviews of the same corpora, and confidence may run "
        "too high on other kinds of review. Only English is tagged.",
        "Macro-F1 is taken within each domain and averaged over domains. Intervals resample whole "
        "reviews.",
    ]
    if system.small:
        paragraphs.append(
            f"The tagger in `{SMALL_FOLDER}/`, which has a card of its own, reads first. This one "
            f"reads the sentences that it gives a confidence under {system.sure_from:g}. The "
            "figures are of both together."
        )
    return "\n\n".join(paragraphs)
