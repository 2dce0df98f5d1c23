"""A sandbox venue with Chairside pointed at it."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

from openreview.api import OpenReviewClient

from plugin.adapter.credentials import Credentials
from plugin.records import Paper
from server.sandbox.host import Sandbox
from server.sandbox.styles import STYLES
from server.sandbox.typeset import typeset
from server.settings import Settings
from server.store.database import Database
from server.sync.context import Context
from server.sync.link import VenueLink, connect
from server.sync.once import sync_once

ROOT = Path(__file__).parents[2]
REVIEW = "The method is excellent. The proof is unclear. Please add a baseline."
WRITES = ("POST /notes/edits", "POST /invitations/edits")


def pdf(word="excellent"):
    return typeset(Paper("A paper", "An abstract.", "1 Introduction\n" + f"It is {word}. " * 30))


def wait_until(condition, seconds=120):
    """Give the first true result. The limit only ends a hang; it measures nothing."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return result


class Rig(ExitStack):
    """`options` are the settings. `bundles` is the pair of folders that `models` came from."""

    def __init__(self, folder, bundles, models, style="default"):
        super().__init__()
        self.folder, self.models = folder, models
        self.sandbox = self.enter_context(Sandbox(STYLES[style]))
        self.venue, self.faults = self.sandbox.venue, self.sandbox.faults
        self.platform = self.sandbox.platform
        self.faults.rate_limit_seconds = 0
        self.account = self.venue.service
        self.options = {
            "venue": self.venue.id,
            "baseurl": self.sandbox.url,
            "post_scores": True,
            "data_dir": str(folder / "data"),
            "retry_seconds": 0.01,
            "poll_seconds": 0.1,
            "port": 0,
            **{name: str(path) for name, path in bundles.items() if path},
        }

    def paper(self, reviews=1, title="A paper", **more):
        """Give the paper and its reviews."""
        paper = self.venue.add_paper(title, "The method is excellent.", **more)
        return paper, *(self.review(paper) for _ in range(reviews))

    def review(self, paper, text=REVIEW, **more):
        return self.venue.add_review(paper, {self.prose_field: text, **more})

    @property
    def prose_field(self):
        params = {name: spec["value"]["param"] for name, spec in self.venue.style.form.items()}
        return next(name for name, param in params.items() if param.get("input") == "textarea")

    def link(self, **options):
        settings = Settings(**self.options | options)
        credentials = Credentials(username=self.account.email, password=self.account.password)
        return VenueLink(settings, connect(settings, credentials))

    def context(self, **options):
        link = self.link(**options)
        database = Database(link.settings.database_url, link.settings.data_dir)
        return Context(link, self.enter_context(closing(database)), self.models)

    def sync(self, number=None, **options):
        context = self.context(**options)
        sync_once(context, number)
        return context

    def notes(self, target=None, deleted=False):
        """Give Chairside's notes, from the platform's own state."""
        with self.platform.lock:
            return [
                note
                for note in self.platform.notes.values()
                if "/-/Chairside_" in note["invitations"][0]
                and (deleted or not note.get("ddate"))
                and (target is None or note["replyto"] == target["id"])
            ]

    def report(self, target):
        [note] = self.notes(target)
        return note["content"]["report"]["value"]

    def writes(self):
        return sum(self.faults.requests[route] for route in WRITES)

    def client(self, account):
        return OpenReviewClient(self.sandbox.url, username=account.email, password=account.password)

    def environment(self):
        return {
            "OPENREVIEW_USERNAME": self.account.email,
            "OPENREVIEW_PASSWORD": self.account.password,
        }

    def config(self, name="chairside", **options):
        file = self.folder / f"{name}.toml"
        lines = (
            f"{key} = {json.dumps(value)}\n" for key, value in (self.options | options).items()
        )
        file.write_text("".join(lines))
        return file

    def start(self, command, name="chairside", **options):
        """Run the real command. Its output goes to `name`.log."""
        # The user's own settings and token would win over the sandbox's.
        ours = re.compile("OPENREVIEW_|CHAIRSIDE_(?!CACHE)")
        inherited = {key: value for key, value in os.environ.items() if not ours.match(key)}
        with (self.folder / f"{name}.log").open("a") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "server", command, "--config", self.config(name, **options)],
                env=inherited | self.environment(),
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def log(self, name="chairside"):
        return (self.folder / f"{name}.log").read_text()
