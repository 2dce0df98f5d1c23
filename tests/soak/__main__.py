"""`python -m tests.soak`: the long soak, with the default models."""

import tempfile
from pathlib import Path

from plugin.command import run_function
from server.models import Models
from server.settings import Settings
from tests.soak.soak import Soak
from tests.support.rig import Rig


def main(events: int = 1000, seed: int = 0):
    """Change and disturb a sandbox venue under two servers, then check every note."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Rig(Path(folder), {}, Models.load(Settings()), "neurips") as rig,
    ):
        print("Events:", dict(Soak(rig, seed).run(events)))
        print("Faults:", {str(fault): count for fault, count in rig.faults.strikes.items()})
        print(
            f"{rig.faults.requests.total()} requests, {len(rig.platform.note_edits)} edits. "
            f"{len(rig.notes())} live notes: one for each item, with no forbidden reader."
        )


run_function(main, "python -m tests.soak")
