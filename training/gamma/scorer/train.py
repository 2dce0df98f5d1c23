"""A whole run, from the corpus to the checkpoint and the report."""

from pathlib import Path

from training.gamma.scorer import report
from training.gamma.scorer.compare import comparison
from training.gamma.scorer.corpus import FITTED, LEAST_PAPERS, TESTED, Corpus, Role
from training.gamma.scorer.passages import PassageModel
from training.gamma.scorer.results import write_checkpoint
from training.gamma.scorer.stack import Stack
from training.loop import shown
from training.tables import REPORT_FILE


def validate_scorer(corpus: Corpus, model: PassageModel, control: PassageModel | None) -> str:
    """Give figures to choose flags by. No test paper is read, and no crossed one is counted."""
    tables = [report.validation_table(Stack(corpus, model, (Role.VALIDATION,)))]
    if control:
        tables.append(report.control_table(corpus, model, control, Role.VALIDATION))
    return "\n\n".join([f"Spearman, where there are {LEAST_PAPERS} validation papers:", *tables])


def train_scorer(
    corpus: Corpus,
    model: PassageModel,
    control: PassageModel | None,
    credit: str,
    rival: Path | None,
    out: Path,
) -> str:
    """Give what to tell the user."""
    stack, tested = Stack(corpus, model, (*FITTED, Role.TEST)), corpus.playing(*TESTED)
    results = [
        stack.held_out(aspect, part)
        for aspect, part in shown(list(stack.readings()), "Fitting the last stage")
        if (tested & corpus.having(part, aspect)).sum() >= LEAST_PAPERS
    ]
    spec = write_checkpoint(stack, results, credit, out)
    verdict = comparison(corpus, results, rival)
    sections = [
        "# The scorer",
        "Figures are Spearman correlations with the reviewers' mean; guessing gets 0. Brackets are "
        "95% intervals: bootstrapped over papers, paired for a difference; Wilson's for a share.",
        verdict,
        *("## Papers", report.data_table(corpus)),
        *("## Held out", report.test_table(corpus, results)),
        *("## Validation, by the inputs of the last stage", report.validation_table(stack)),
    ]
    if control:
        role = max(TESTED, key=lambda role: corpus.playing(role).sum())
        sections += ["## The denoising cost", report.control_table(corpus, model, control, role)]
    (out / REPORT_FILE).write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    lines = [
        *map(str, spec.stages),
        f"By venue, and beside TF-IDF: {out / REPORT_FILE}",
        verdict,
        f"To export it: python -m export {out} {out}-bundle",
        f'To serve it: put scorer = "{out.resolve()}-bundle" in chairside.toml',
    ]
    return "\n".join(lines)
