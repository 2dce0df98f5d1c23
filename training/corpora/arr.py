"""ARR-22 reviews, whose sentences are marked only with the form section that they came from."""

import json
from pathlib import Path

from plugin.errors import InputError
from plugin.files.source import read_source
from training.corpora.folder import missing_corpus
from training.corpora.pragtag import LabelledReview, labelled_review

_FILE = "reviews/arr_2022.json"


def load_arr(data: Path) -> list[LabelledReview]:
    """Leave out the sentences that stood in no section."""
    path = next((p for p in (data / _FILE, data / f"{_FILE}.xz") if p.is_file()), None)
    if path is None:
        raise missing_corpus(data, "arr", f"{_FILE} or {_FILE}.xz")
    reviews = []
    try:
        for record in json.loads(read_source(path).text()):
            pairs = [p for p in zip(record["sentences"], record["labels"], strict=True) if p[1]]
            kept = {**record, "sentences": [sentence for sentence, _ in pairs]}
            reviews.append(labelled_review(kept, [tag for _, tag in pairs], path))
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} must hold a JSON list of reviews, each with an id, sentences, and a label "
            f"or null for every sentence ({error})."
        ) from error
    return [review for review in reviews if review.sentences]
