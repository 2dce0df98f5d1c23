"""What a sync would change on the forum, found without changing anything."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from plugin.venue.records import Audience, Kind, Thread
from server.sync.context import Context
from server.sync.once import numbered_thread
from server.sync.plan import Item, Rules, make_plan, reusable_analysis


@dataclass(frozen=True)
class Intention:
    """To `recheck` is to run the model again, and update the note only if it then differs."""

    action: Literal["post", "update", "recheck", "remove"]
    paper: str
    kind: Kind
    invitation: str
    audience: Audience
    item: Item | None


def intentions(context: Context, number: int | None) -> Iterator[Intention]:
    link, rules = context.link, context.rules()
    for thread in link.reader.threads() if number is None else [numbered_thread(link, number)]:
        for kind in Kind:
            yield from _of_thread(context, thread, kind, rules)


def _of_thread(context: Context, thread: Thread, kind: Kind, rules: Rules) -> Iterator[Intention]:
    plan, stored = make_plan(thread, kind, rules), context.catalog.load(thread.id)
    for stray in (note for note in plan.strays if note.kind is kind):
        yield Intention("remove", thread.id, kind, stray.invitation, stray.audience, None)
    for item in plan.goal.items if plan.goal.post else ():
        note, analysis = plan.notes.get(item.invitation), reusable_analysis(item, stored)
        if note is None or note.deleted:
            yield Intention("post", thread.id, kind, item.invitation, item.audience, item)
        elif analysis is None and note.audience == item.audience:
            yield Intention("recheck", thread.id, kind, item.invitation, item.audience, item)
        elif analysis is None or not item.is_shown_by(note, analysis.content):
            yield Intention("update", thread.id, kind, item.invitation, item.audience, item)
