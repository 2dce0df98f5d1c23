"""`chairside sync --dry-run`"""

import textwrap
from collections import Counter

from plugin.errors import InputError
from plugin.notes.content import REPORT_FIELD
from plugin.venue.records import Kind
from server.cli.terminal import show
from server.cli.venue import open_context, open_link, say_if_skipped
from server.settings import Settings
from server.sync.analyse import analyse
from server.sync.context import Context
from server.sync.plan import Item
from server.sync.preview import intentions


def show_intentions(settings: Settings, paper: int | None) -> None:
    """Print the text of every note for one paper, and otherwise of the first of each kind."""
    actions, sampled = Counter[str](), set[Kind]()

    def short(*groups: str) -> str:
        return ", ".join(group.removeprefix(f"{settings.venue}/") for group in sorted(groups))

    link = open_link(settings)
    say_if_skipped(link, paper)
    with open_context(link, heed_retraction=False) as context:
        for intention in intentions(context, paper):
            actions[intention.action] += 1
            show(f"{intention.action} {short(intention.invitation)}")
            show(f"  readers: {short(*intention.audience.readers)}")
            show(f"  nonreaders: {short(*intention.audience.nonreaders)}")
            if intention.item and (paper or intention.kind not in sampled):
                sampled.add(intention.kind)
                show(
                    textwrap.indent(
                        _text(context, intention.paper, intention.item), "  | ", lambda _line: True
                    )
                )
    summary = ", ".join(f"{action} {count:,}" for action, count in actions.items())
    show(f"A sync would {summary or 'change nothing'}. This was a dry run.")


def _text(context: Context, paper: str, item: Item) -> str:
    try:
        analysis = analyse(item, context.models, context.catalog, context.catalog.load(paper))
        return str(analysis.content[REPORT_FIELD])
    except InputError as error:
        return f"This would fail: {error}"
