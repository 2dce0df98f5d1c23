"""Making the forum and the store agree with a plan."""

from plugin.venue.records import Draft, OwnNote
from server.store.records import Analysis, StoredPaper
from server.sync.analyse import analyse
from server.sync.blame import reason_or_raise
from server.sync.context import Context
from server.sync.plan import Item, Plan, reusable_analysis
from server.sync.tally import Event

_ROUNDS = 3


class Reconciliation:
    """One job's work. Afterwards, `problems` and `provisional` say what is left."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.problems: list[str] = []
        self.provisional = False

    def run(self, plan: Plan) -> None:
        # The paper may change while we write, and another server may then be overwritten with
        # the old state. So whoever writes looks again afterwards.
        for _ in range(_ROUNDS):
            self.problems, self.provisional = [], False
            if not self._apply(plan):
                return
            done, plan = plan, self._context.fresh_plan(plan.paper, plan.kind)
            if plan.goal == done.goal and (self.problems or not plan.strays):
                return
        self.problems.append("The paper kept changing while it was being annotated.")

    def _apply(self, plan: Plan) -> bool:
        """Say whether there was anything to do. Whatever narrows an audience goes first."""
        catalog, listing = self._context.catalog, plan.goal.listing
        stored = catalog.load(plan.paper)
        if listing and listing != stored.listing:
            catalog.save_listing(listing)
        for note in plan.strays:
            self._remove(plan, note)
        for subject in plan.unwanted(stored):
            catalog.drop_annotation(plan.paper, subject)
        if listing is None:
            catalog.forget(plan.paper)
        for item in sorted(plan.goal.items, key=lambda item: item.invitation not in plan.notes):
            if not plan.is_current(item, stored):
                self._annotate(plan, item, stored)
        return not plan.is_met(stored)

    def _annotate(self, plan: Plan, item: Item, stored: StoredPaper) -> None:
        context, note = self._context, plan.notes.get(item.invitation)
        analysis = reusable_analysis(item, stored)
        try:
            if analysis is None:
                analysis = analyse(item, context.models, context.catalog, stored)
                context.tally.record(Event.ANALYSED, plan.kind, plan.paper)
            self.provisional |= analysis.provisional
            # Stored before it is posted, so that a failed post costs no second inference.
            context.catalog.save_annotation(plan.paper, item.annotation(analysis, None))
            if plan.goal.post:
                note_id = self._publish(plan, item, analysis, note)
                context.catalog.mark_posted(plan.paper, item.source.id, note_id)
        except Exception as error:
            self._note_problem(item.name, error)
            # What stands quotes old text or has old readers. No note is safer than that one.
            if analysis is None:
                context.catalog.drop_annotation(plan.paper, item.source.id)
            if note and not note.deleted:
                self._remove(plan, note)

    def _publish(self, plan: Plan, item: Item, analysis: Analysis, note: OwnNote | None) -> str:
        if note and item.is_shown_by(note, analysis.content):
            return note.id
        draft = Draft(
            plan.kind, item.invitation, plan.paper, item.source.id, item.audience, analysis.content
        )
        note_id = self._context.link.writer.publish(draft, note)
        event = Event.UPDATED if note and not note.deleted else Event.POSTED
        self._context.tally.record(event, plan.kind, plan.paper, note=note_id)
        return note_id

    def _remove(self, plan: Plan, note: OwnNote) -> None:
        try:
            self._context.link.writer.remove(note)
        except Exception as error:
            self._note_problem(f"Removing note {note.id}", error)
        else:
            self._context.tally.record(Event.REMOVED, note.kind, plan.paper, note=note.id)

    def _note_problem(self, what: str, error: Exception) -> None:
        self.problems.append(f"{what}: {reason_or_raise(error, self._context.link.connection)}")
