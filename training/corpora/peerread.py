"""PeerRead's papers with aspect scores: ACL 2017 and CoNLL 2016."""

import json
from pathlib import Path
from statistics import mean
from typing import Any

from plugin.errors import InputError
from plugin.records import Paper
from training.corpora.folder import corpus_files, missing_corpus
from training.corpora.scored import ScoredPaper

ACL_2017 = "ACL 2017"
_VENUES = {"acl_2017": ACL_2017, "conll_2016": "CoNLL 2016"}
_SCORE_FIELDS = {
    "recommendation": "RECOMMENDATION",
    "clarity": "CLARITY",
    "originality": "ORIGINALITY",
    "impact": "IMPACT",
    "comparison": "MEANINGFUL_COMPARISON",
    "soundness": "SOUNDNESS_CORRECTNESS",
    "substance": "SUBSTANCE",
}


def load_peerread(data: Path) -> list[ScoredPaper]:
    files = dict(corpus_files(data, "peerread", ".json"))
    papers = []
    for path in sorted(files):
        venue = next((_VENUES[part] for part in path.parts if part in _VENUES), None)
        if venue is None or path.parent.name != "reviews":
            continue
        parsed = files.get(path.parents[1] / "parsed_pdfs" / f"{path.stem}.pdf.json")
        try:
            papers.append(_scored_paper(venue, json.loads(files[path]), parsed))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"PeerRead's {path} is damaged ({error}). Get it again.") from error
    if not papers:
        raise missing_corpus(data, "peerread", "PeerRead reviews of acl_2017 or conll_2016")
    return papers


def _scored_paper(venue: str, record: dict[str, Any], parsed: bytes | None) -> ScoredPaper:
    sections = (json.loads(parsed)["metadata"]["sections"] if parsed else None) or []
    text = "\n\n".join(f"{section['heading'] or ''}\n{section['text']}" for section in sections)
    scores = {
        aspect: mean(values)
        for aspect, field in _SCORE_FIELDS.items()
        if (values := [float(review[field]) for review in record["reviews"] if review.get(field)])
    }
    return ScoredPaper(venue, Paper(record["title"], record["abstract"], text), scores)
