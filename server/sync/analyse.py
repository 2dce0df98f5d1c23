"""Running a model on an item and wording the note."""

from plugin.corrections import corrected
from plugin.notes.scores import HIDDEN_TEXT, score_note
from plugin.notes.tags import tag_note
from plugin.records import Paper
from plugin.venue.records import Review, Submission
from server.models import Models
from server.store.catalog import Catalog
from server.store.records import Analysis, StoredPaper
from server.sync.plan import Item

_AWAITING_PDF = "The PDF has not been downloaded yet; this note will be updated once it has."


def analyse(item: Item, models: Models, catalog: Catalog, stored: StoredPaper) -> Analysis:
    fingerprint = item.fingerprint_in(stored)
    if isinstance(item.source, Review):
        tagger = models.tagger
        sentences = tagger.tag_fields(item.source.prose)
        result = {"sentences": [sentence.to_json() for sentence in sentences]}
        shown = corrected(sentences, stored.corrections.get(item.source.id, {}))
        note = tag_note(shown, tagger.spec, tagger.version)
        return Analysis(fingerprint, tagger.version, False, result, note)
    paper, scorer = item.source, models.scorer
    text, remark = _pdf_text(paper, catalog)
    scores = scorer.score(Paper(paper.title, paper.abstract, text))
    note = score_note(scores, scorer.spec, scorer.version, remark)
    provisional = remark is _AWAITING_PDF
    return Analysis(fingerprint, scorer.version, provisional, scores.to_json(), note)


def _pdf_text(paper: Submission, catalog: Catalog) -> tuple[str, str | None]:
    if paper.pdf is None:
        return "", "The submission has no PDF that is open to all of its readers."
    known = catalog.pdf_text(paper.id, paper.pdf)
    if known is None:
        return "", _AWAITING_PDF
    return known.text, HIDDEN_TEXT if known.hidden else known.problem
