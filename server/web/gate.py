"""Who a caller is, and what they are to the venue. OpenReview answers both."""

import hashlib
import secrets
from dataclasses import dataclass, field

from werkzeug.exceptions import Forbidden, TooManyRequests

from plugin.adapter.connection import Connection, Patience
from plugin.adapter.credentials import Credentials
from plugin.adapter.discovery import find_roles
from plugin.adapter.errors import LoginError, UnavailableError
from plugin.venue.roles import Roles
from server.sync.link import VenueLink
from server.web.expiring import Expiring

SESSION_SECONDS = 10 * 3600
RECHECK_SECONDS = 60
MOST_FAILURES = 20
_FAILURE_SECONDS = 300


@dataclass(frozen=True)
class Session:
    """It holds no password and no token."""

    profile: str
    id: str = field(default_factory=secrets.token_urlsafe, repr=False)
    csrf: str = field(default_factory=secrets.token_urlsafe, repr=False)


class Gate:
    def __init__(self, link: VenueLink) -> None:
        self._link = link
        self.sessions = Expiring[Session](SESSION_SECONDS)
        self._token_owners = Expiring[str](RECHECK_SECONDS)
        self._roles = Expiring[Roles](RECHECK_SECONDS)
        self._failures = Expiring[int](_FAILURE_SECONDS)

    def token_owner(self, token: str, address: str) -> str:
        key = hashlib.sha256(token.encode(errors="replace")).hexdigest()
        known = self._token_owners.get(key)
        return known or self._token_owners.put(key, self.verify(Credentials(token=token), address))

    def verify(self, credentials: Credentials, address: str) -> str:
        """Give the profile that OpenReview says these credentials belong to."""
        if not credentials.token and not credentials.has_password:
            raise LoginError("Give your OpenReview email and password, or a token.")
        # Guesses would reach OpenReview from this server's address, and use up its allowance.
        if (self._failures.get(address) or 0) >= MOST_FAILURES:
            raise TooManyRequests("Too many failed sign-ins. Wait five minutes.")
        service = self._link.connection
        try:
            patience = Patience(timeout=service.patience.timeout, attempts=1)
            return Connection(service.baseurl, credentials, patience).profile()
        except LoginError:
            self._failures.put(address, (self._failures.get(address) or 0) + 1)
            raise

    def chair(self, profile: str) -> Roles:
        """Give a chair's current roles. If they cannot be confirmed, nobody gets in."""
        link = self._link
        try:
            roles = self._roles.get(profile) or self._roles.put(profile, self._look_up(profile))
        except LoginError as error:
            raise UnavailableError(
                "This server cannot sign in to OpenReview. See its log."
            ) from error
        if not roles.any_chair:
            raise Forbidden(
                f"{profile} is not a chair of {link.layout.venue}. Ask its program chairs."
            )
        return roles

    def open_session(self, profile: str) -> Session:
        self.chair(profile)
        session = Session(profile)
        return self.sessions.put(session.id, session)

    def _look_up(self, profile: str) -> Roles:
        link = self._link
        # An account that lost its role no longer sees the Authors groups, and would miss conflicts.
        if not find_roles(link.connection, link.account.profile, link.layout).program_chair:
            raise UnavailableError(
                "This server's account is no longer a program chair. Add it back."
            )
        return find_roles(link.connection, profile, link.layout)
