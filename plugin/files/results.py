"""The JSON that the commands print and the API returns. Other programs rely on its keys."""

from typing import Any

from plugin.files.inputs import PaperInput, ReviewInput, naming
from plugin.models.base import BaseScorer, BaseTagger


def tag_result(tagger: BaseTagger, review: ReviewInput) -> dict[str, Any]:
    sentences = [tagged.to_json() for tagged in tagger.tag(review.sentences())]
    return {"id": review.id, "sentences": sentences, "model": tagger.version}


def score_result(scorer: BaseScorer, paper: PaperInput) -> dict[str, Any]:
    with naming(f"Paper {paper.id}"):
        scores = scorer.score(paper.paper).to_json()
    hidden = {"hidden": paper.paper.hidden} if paper.paper.hidden else {}
    return {"id": paper.id, **scores, **hidden, "model": scorer.version}
