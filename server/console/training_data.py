"""Chairs' corrections in the PragTag layout, for `python -m training.pragtag --corrections`."""

import json

from sqlalchemy import select

from server.store.schema import corrections, papers
from server.store.view import View


def corrections_file(view: View) -> bytes:
    """Only corrected sentences are given. The other tags are the model's own."""
    own = (papers.c.venue == corrections.c.venue) & (papers.c.paper == corrections.c.paper)
    query = select(papers.c.number).join_from(corrections, papers, own).distinct()
    with view.read() as connection:
        numbers = sorted(connection.scalars(query.where(view.sight.papers(papers))))
    records = [
        {
            "id": review,
            "domain": "corrections",
            "sentences": [tagged.sentence.text for tagged in changed],
            "labels": [tagged.tag for tagged in changed],
        }
        for number in numbers
        for paper in view.papers(0, 1, number)
        for review, sentences in paper.sentences.items()
        if (changed := [tagged for tagged in sentences if tagged.corrected])
    ]
    return json.dumps(records, indent=1).encode()
