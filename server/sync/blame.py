"""Telling the failure of one item from one that would hit every item."""

from plugin.adapter.connection import Connection
from plugin.adapter.errors import LoginError, RateLimitError, UnavailableError
from plugin.errors import ChairsideError
from server.logs import describe
from server.store.database import StoreError


class OutageError(ChairsideError):
    """OpenReview answers no request at all."""


def reason_or_raise(error: Exception, connection: Connection) -> str:
    """Give the reason to record. If the item is not to blame, raise: its job keeps its place."""
    general = isinstance(error, RateLimitError | LoginError | StoreError | OutageError)
    if general or connection.stop.is_set():
        raise error
    if isinstance(error, UnavailableError):
        try:
            connection.profile()
        except UnavailableError:
            raise OutageError(
                f"{error} Nothing is lost; a later sync goes on from here."
            ) from error
    return describe(error)
