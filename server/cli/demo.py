"""`chairside demo`"""

import secrets
import socket
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from plugin.adapter.credentials import Credentials
from plugin.attention.flags import Thresholds
from plugin.counting import counted
from plugin.errors import InputError
from server.cli.stopping import until_stopped
from server.cli.terminal import show
from server.cli.venue import open_context, open_link, raise_if_failed, sync_and_report
from server.sandbox.content import entries_from_files, made_up_entries, populate, style_for
from server.sandbox.host import Sandbox
from server.sandbox.styles import STYLES
from server.settings import Settings
from server.sync.service import SyncService
from server.web.host import address_of, listen, serve

# The made-up reviews are far shorter than real ones.
_SAMPLE_LIMITS = {"short_review_words": 20}


def run_demo(user: Settings, files: Sequence[Path], port: int | None, keep_serving: bool) -> None:
    entries = entries_from_files(files) if files else made_up_entries()
    with until_stopped(), ExitStack() as stack:
        sandbox = stack.enter_context(Sandbox(style_for(entries) if files else STYLES["neurips"]))
        # Only models and thresholds are taken from the user's settings, so the demo cannot touch a
        # real venue or its database.
        taken = user.model_dump(include={"tagger", "fast_tagger", "scorer", "device"})
        taken |= user.model_dump(include=set(Thresholds.model_fields)) if files else _SAMPLE_LIMITS
        settings = Settings(
            **taken,
            venue=sandbox.venue.id,
            baseurl=sandbox.url,
            post_scores=True,
            data_dir=Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="chairside-"))),
        )
        listener = stack.enter_context(_listen(settings, port)) if keep_serving else None
        populate(sandbox.venue, entries)
        reviews = sum(len(entry.reviews) for entry in entries)
        show(
            f"A sandbox venue on this machine has {counted(len(entries), 'paper')} and "
            f"{counted(reviews, 'review')}{'' if files else ', all made up'}."
        )
        account = sandbox.venue.service
        link = open_link(settings, Credentials(username=account.email, password=account.password))
        context = stack.enter_context(open_context(link))
        for heading in ("First sync:", "Second sync, which should find nothing to do:"):
            show(f"\n{heading}")
            failed = sync_and_report(context)
        if listener:
            serve(SyncService(context), listener, _print_links(sandbox, address_of(listener)))
        else:
            raise_if_failed(failed)


def _listen(settings: Settings, port: int | None) -> socket.socket:
    if port is not None:
        return listen(settings.host, port)
    try:
        return listen(settings.host, settings.port)
    except InputError:
        return listen(settings.host, 0)


def _print_links(sandbox: Sandbox, address: str) -> dict[str, str]:
    venue, links = sandbox.venue, {}
    people = {
        "a program chair": venue.program_chair,
        "an area chair": venue.area_chair,
        "the chair who wrote paper 2": venue.author_chair,
    }
    show("\nOpen the console as")
    for role, account in people.items():
        secret = secrets.token_urlsafe(16)
        links[secret] = account.profile
        show(f"  {role + ':':<29}{address}/sign-in/{secret}")
    show("Ctrl-C ends the demo and deletes its data.")
    return links
