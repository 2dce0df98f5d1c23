"""`chairside sandbox`"""

import threading
from collections.abc import Collection, Sequence
from pathlib import Path

from plugin.errors import InputError
from server.cli.stopping import until_stopped
from server.cli.terminal import show
from server.sandbox.content import entries_from_files, made_up_entries, populate
from server.sandbox.faults import Fault
from server.sandbox.host import Sandbox
from server.sandbox.styles import STYLES


def run_sandbox(
    files: Sequence[Path],
    style: str,
    faults: Sequence[str],
    fault_share: float,
    downloads_per_hour: int | None,
    port: int,
) -> None:
    _check_choice("--style", [style], STYLES)
    _check_choice("--fault", faults, list(Fault))
    entries = entries_from_files(files) if files else made_up_entries()
    with until_stopped(), Sandbox(STYLES[style], port) as sandbox:
        venue = sandbox.venue
        populate(venue, entries)
        sandbox.faults.random_faults = tuple(map(Fault, faults))
        sandbox.faults.random_share = fault_share
        sandbox.faults.downloads_per_hour = downloads_per_hour
        show("# The sandbox is running. In another terminal and an empty folder, paste:")
        show("unset OPENREVIEW_TOKEN")
        show(f"export OPENREVIEW_USERNAME={venue.service.email}")
        show(f"export OPENREVIEW_PASSWORD={venue.service.password}")
        show(f"chairside setup --venue {venue.id} --baseurl {sandbox.url}")
        show("# Accounts for signing in:")
        for account in (venue.program_chair, venue.area_chair, venue.author_chair, venue.author):
            show(f"#   {account.email} {account.password}")
        threading.Event().wait()


def _check_choice(option: str, given: Sequence[str], known: Collection[str]) -> None:
    for choice in given:
        if choice not in known:
            raise InputError(f"{option} cannot be {choice}. Choose from: {', '.join(known)}.")
