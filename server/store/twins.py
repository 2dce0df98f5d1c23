"""Flags on reviews, or on submissions, whose texts are nearly the same."""

from sqlalchemy import Connection, func, select

from plugin.attention.flags import Reason
from plugin.attention.likeness import Phrases, bands_of, phrases_of, shared
from server.store.schema import abstracts, annotations, bands, flags

TWIN_REASONS = (Reason.SAME_TEXT, Reason.DUPLICATE)
_IS_TWIN = flags.c.reason.in_(TWIN_REASONS)
# A text that hundreds share would otherwise cost a comparison and a flag for every pair.
_MOST_COMPARED, _MOST_TWINS = 10, 3


def find_twins(connection: Connection, venue: str, paper: str, subject: str, least: float) -> None:
    """Redo this for a subject whose stored text is new, changed or gone."""
    key = {"venue": venue, "paper": paper, "subject": subject}
    connection.execute(bands.delete().filter_by(**key))
    theirs = (flags.c.other == subject, flags.c.venue == venue, _IS_TWIN)
    left = connection.execute(select(flags.c.paper, flags.c.subject).where(*theirs)).all()
    connection.execute(flags.delete().where(*theirs))
    connection.execute(flags.delete().filter_by(**key).where(_IS_TWIN))
    if keys := bands_of(_phrases(connection, venue, paper, subject)):
        connection.execute(bands.insert(), [{**key, "band": band} for band in keys])
        _flag(connection, venue, paper, subject, least)
    for other in left:  # they may still be like each other
        _flag(connection, venue, other.paper, other.subject, least)


def _flag(connection: Connection, venue: str, paper: str, subject: str, least: float) -> None:
    own = {"venue": venue, "paper": paper, "subject": subject}
    if connection.scalar(select(flags.c.other).filter_by(**own).where(_IS_TWIN)):
        return
    keys = connection.scalars(select(bands.c.band).filter_by(**own)).all()
    near = (
        select(bands.c.venue, bands.c.paper, bands.c.subject)
        .where(bands.c.band.in_(keys), bands.c.subject != subject)
        .where((bands.c.paper == bands.c.subject) == (paper == subject))
        .group_by(bands.c.venue, bands.c.paper, bands.c.subject)
        # In WHERE, the venue would make SQLite walk the primary key instead of the bands' index.
        .having(func.min(bands.c.venue) == venue)
        .order_by(func.count().desc(), bands.c.subject)
    )
    candidates = connection.execute(near.limit(_MOST_COMPARED)).all()
    if not candidates:
        return
    phrases = _phrases(connection, venue, paper, subject)
    found = [(shared(phrases, _phrases(connection, *c)), c.paper, c.subject) for c in candidates]
    reason = Reason.DUPLICATE if paper == subject else Reason.SAME_TEXT
    texts = "abstracts" if paper == subject else "reviews"
    rows = [
        {
            "venue": venue,
            "reason": reason,
            "evidence": f"The two {texts} share {share:.0%} of their phrases.",
            **dict(zip(("paper", "subject", "other_paper", "other"), (*one, *two), strict=True)),
        }
        for share, *twin in sorted(found, reverse=True)[:_MOST_TWINS]
        if share >= least
        for one, two in (((paper, subject), twin), (twin, (paper, subject)))
    ]
    if rows:
        connection.execute(flags.insert(), rows)


def _phrases(connection: Connection, venue: str, paper: str, subject: str) -> Phrases:
    key = {"venue": venue, "paper": paper}
    if subject == paper:
        return phrases_of(connection.scalar(select(abstracts.c.abstract).filter_by(**key)) or "")
    prose = connection.scalar(select(annotations.c.prose).filter_by(**key, subject=subject))
    return phrases_of(" ".join((prose or {}).values()))
