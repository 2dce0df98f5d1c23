"""The full pass: compare every paper with the store, and queue those that differ."""

from collections.abc import Callable
from dataclasses import replace

from plugin.venue.records import Kind, Thread
from server.sync.context import Context
from server.sync.plan import Plan, Rules, make_plan


def full_pass(context: Context, on_paper: Callable[[], None] = lambda: None) -> None:
    """This sees what a poll cannot: notes changed by hand, hidden reviews, new settings."""
    context.catalog.refresh_lists()
    rules, unseen = context.rules(), context.catalog.paper_ids()
    for thread in context.link.reader.threads():
        if context.link.connection.stop.is_set():
            return
        unseen.discard(thread.id)
        queue_if_stale(context, thread, rules)
        on_paper()
    # Absence from a list proves nothing, so a job asks after each of these by id.
    for paper in unseen:
        for kind in Kind:
            context.jobs.add(paper, kind, urgent=True)


def queue_if_stale(context: Context, thread: Thread, rules: Rules) -> None:
    plans = [make_plan(thread, kind, rules) for kind in Kind]
    stored = context.catalog.load(thread.id)
    if (listing := plans[0].goal.listing) and not stored.listing:
        # Listed at once, so that the paper's jobs count in what a chair is shown. The job comes
        # first: it corrects a listing that is already out of date.
        context.jobs.add(thread.id, Kind.SCORES, urgent=False)
        context.catalog.save_listing(listing)
        stored = replace(stored, listing=listing)
    for plan in plans:
        if not plan.is_met(stored):
            hidden_here = stored.listing != plan.goal.listing or bool(plan.unwanted(stored))
            context.jobs.add(thread.id, plan.kind, urgent=hidden_here or _may_leak(plan))


def _may_leak(plan: Plan) -> bool:
    return bool(plan.strays) or any(
        note.audience != item.audience
        for item in plan.goal.items
        if (note := plan.notes.get(item.invitation)) and not note.deleted
    )
