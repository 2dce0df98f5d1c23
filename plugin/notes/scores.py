"""The note that annotates a submission."""

from collections.abc import Sequence

from plugin.models.manifest import INTERVAL_COVERAGE, AspectSpec, ScorerSpec
from plugin.notes.content import REPORT_FIELD, TITLE_FIELD
from plugin.notes.quoting import quote
from plugin.records import AspectScore, PaperScores
from plugin.venue.records import NoteContent

HIDDEN_TEXT = "The PDF has text that a reader cannot see, which was left out."
_READ = {
    "abstract": "title and abstract only",
    "opening": "title, abstract and opening",
    "main": "title, abstract and main text",
}
_NOT_VALIDATED = (
    "**Not validated** means that the model did no better than guessing, within the error of "
    "the measurement. Do not act on such a score."
)


def score_note(
    scores: PaperScores, spec: ScorerSpec, version: str, pdf_remark: str | None
) -> NoteContent:
    """`pdf_remark` says what was wrong with the PDF. Only validated aspects get a numeric field."""
    numbers = {name: round(s.score, 2) for name, s in scores.aspects.items() if s.validated}
    aspects = spec.given(scores.part)
    table = [
        f"| Aspect | Score, 1 to 5 | {INTERVAL_COVERAGE:.0%} range | Measured skill |",
        "|---|---|---|---|",
        *(_row(aspect, scores.aspects[aspect.name]) for aspect in aspects),
    ]
    doubt = _NOT_VALIDATED
    if scores.caution:
        doubt = f"**The text is {scores.caution}**, so no measured skill applies. Do not act on it."
    paragraphs = [
        f"**Predicted reviewers' scores; {len(numbers)} of {len(spec.aspects)} aspects "
        f"validated.** Read: {_READ[scores.part]}. {quote(pdf_remark or '')}".strip(),
        "\n".join(table),
        *([doubt] if len(numbers) < len(spec.aspects) else []),
        "---",
        f"*Machine-made by Chairside, model {quote(version)}. It is not a review and must not "
        "decide this paper. Skill is the Spearman correlation with reviewers' mean scores "
        f"(0 is guessing, 1 is perfect) with its 95% interval, on {_measured_on(aspects)}.*",
    ]
    report = "\n\n".join(paragraphs)
    return {TITLE_FIELD: "Predicted aspect scores (machine-made)", REPORT_FIELD: report, **numbers}


def _measured_on(aspects: Sequence[AspectSpec]) -> str:
    measured, phrases = [aspect for aspect in aspects if aspect.skill.count], []
    for data in dict.fromkeys(aspect.skill.data for aspect in measured):
        counts = {a.name: a.skill.count for a in measured if a.skill.data == data}
        papers = " to ".join(map(str, sorted({min(counts.values()), max(counts.values())})))
        which = f" ({', '.join(counts)})" if len(counts) < len(measured) else ""
        phrases.append(f"{papers} {quote(data + which)}")
    return "; ".join(phrases)


def _row(aspect: AspectSpec, score: AspectScore) -> str:
    shown = f"**{score.score:.1f}**" if score.validated else f"{score.score:.1f} (not validated)"
    skill = aspect.skill
    return (
        f"| {quote(aspect.name.title())} | {shown} | {score.low:.1f} to {score.high:.1f} "
        f"| {skill.value:.2f} ({skill.low:.2f} to {skill.high:.2f}) |"
    )
