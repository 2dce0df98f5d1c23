"""A store as a large venue would leave it, without running a model or a sync."""

import random
from collections import defaultdict
from dataclasses import asdict
from typing import Any

from rich.console import Console
from rich.progress import track
from sqlalchemy import Table

from plugin.records import ASPECTS, TAGS, AspectScore, PaperScores, Sentence, TaggedSentence
from plugin.venue.records import Kind, Rating
from server.store import schema
from server.store.facts import derive, edition_of
from server.sync.context import Context

_WORDS = [f"word{n}" for n in range(5000)]
_TAG_SHARES = (15, 25, 30, 15, 5, 10)
_AT_ONCE = 500
_Rows = dict[Table, list[dict[str, Any]]]


def fill_store(context: Context, papers: int) -> None:
    """Every job is left in the queue, which is the overview's worst case."""
    venue, chooser = context.settings.venue, random.Random(0)
    starts = range(1 + len(context.catalog.paper_ids()), papers + 1, _AT_ONCE)
    for start in track(starts, "Filling the store", console=Console(stderr=True)):
        rows: _Rows = defaultdict(list)
        for number in range(start, min(start + _AT_ONCE, papers + 1)):
            _add_paper(rows, context, number, chooser)
        with context.database.write() as connection:
            for table, new in rows.items():
                connection.execute(table.insert(), new)
            for row in rows[schema.papers]:
                derive(connection, venue, row["paper"], context.settings)


def _add_paper(rows: _Rows, context: Context, number: int, chooser: random.Random) -> None:
    def words(count: int) -> str:
        return " ".join(chooser.choices(_WORDS, k=count))

    layout, paper = context.link.layout, chooser.randbytes(5).hex()
    key = {"venue": layout.venue, "paper": paper}
    about = {"number": number, "title": words(10), "edition": edition_of(context.settings)}
    rows[schema.papers].append(key | about)
    rows[schema.abstracts].append(
        key | {"abstract": words(180), "pdf": "/p" if number % 50 else None}
    )
    job = {"ticket": "", "urgent": False, "due_at": 0, "attempts": 0, "awaits_pdf": False}
    rows[schema.jobs] += [key | job | {"kind": kind.value} for kind in Kind]

    def add(subject: str, kind: Kind, name: str, **more: object) -> None:
        same = {"fingerprint": "", "provisional": False, "content": {"report": words(150)}}
        own = {"subject": subject, "kind": kind.value, "name": name}
        rows[schema.annotations].append(
            {**key, **own, **same, "model": context.models.versions[kind], **more}
        )

    score = chooser.gauss(3, 0.3)
    guess = AspectScore(score, score - 1, score + 1, 0.3, True, (0.3, 0.2, 0.4))
    scores = PaperScores(dict.fromkeys(ASPECTS, guess), "main").to_json()
    add(paper, Kind.SCORES, "Scores", result=scores, rating=None, prose={})
    subjects = [chooser.randbytes(5).hex() for _ in range(4)]
    for at, subject in enumerate(subjects, 1):
        text, tagged = "", []
        for tag in chooser.choices(TAGS, _TAG_SHARES, k=chooser.randint(3, 45)):
            sentence = words(18)
            place = Sentence(sentence, "review", len(text), len(text) + len(sentence))
            tagged.append(TaggedSentence(place, tag, 0.9).to_json())
            text += f"{sentence} "
        rating = asdict(Rating(min(10, max(1, round(chooser.gauss(5.5, 1.6)))), 1, 10))
        result, prose = {"sentences": tagged}, {"review": text}
        add(subject, Kind.TAGS, f"Official_Review{at}", result=result, rating=rating, prose=prose)
    groups = dict.fromkeys(layout.paper_chairs(number), True) | {layout.authors(number): False}
    rows[schema.audiences] += [
        {**key, "subject": subject, "group_id": group, "allowed": allowed}
        for subject in (schema.WHOLE_PAPER, paper, *subjects)
        for group, allowed in groups.items()
    ]
