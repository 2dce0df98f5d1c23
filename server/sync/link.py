"""The connection to one venue, with what was last learned of its layout."""

import difflib

from plugin.adapter.connection import Connection, Patience
from plugin.adapter.credentials import Credentials
from plugin.adapter.discovery import read_forms, read_venue
from plugin.adapter.reading import VenueReader
from plugin.adapter.writing import VenueWriter
from plugin.errors import InputError
from plugin.venue.layout import Layout
from server.settings import Settings


def connect(settings: Settings, credentials: Credentials) -> Connection:
    if not settings.baseurl:
        raise InputError(
            "No OpenReview address. Give --baseurl or set baseurl: https://api2.openreview.net "
            "for a live venue, https://api2.dev.openreview.net for OpenReview's test site."
        )
    patience = Patience(timeout=settings.timeout_seconds, first_wait=settings.retry_seconds)
    return Connection(settings.baseurl, credentials, patience)


class VenueLink:
    def __init__(self, settings: Settings, connection: Connection) -> None:
        self.settings = settings
        self.connection = connection
        self._names, self.account = read_venue(connection, settings.venue)
        self.layout = read_forms(connection, self._names)

    @property
    def reader(self) -> VenueReader:
        return VenueReader(self.connection, self.layout)

    @property
    def writer(self) -> VenueWriter:
        return VenueWriter(self.connection, self.layout)

    def refresh(self, with_forms: bool) -> bool:
        """Confirm the account's role and read the layout again. Say whether either changed."""
        names, account = read_venue(self.connection, self.settings.venue)
        layout = self.layout
        if with_forms or names != self._names:
            layout = read_forms(self.connection, names)
        changed = (layout, account.authored) != (self.layout, self.account.authored)
        self._names, self.account, self.layout = names, account, layout
        return changed


def check_opt_out_field(field: str, layout: Layout) -> None:
    """A misspelt field would quietly annotate everyone who opted out."""
    if field and field not in layout.submission_fields:
        near = difflib.get_close_matches(field, layout.submission_fields, 1)
        raise InputError(
            f"opt_out_field is {field}, and the submission form has no such field. "
            + (
                f"Did you mean {near[0]}?"
                if near
                else f"It has: {', '.join(layout.submission_fields)}."
            )
        )
