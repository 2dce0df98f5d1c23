"""A signed-in connection that renews its token and waits a bounded time for OpenReview."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from openreview import OpenReviewException
from requests import RequestException

from plugin.adapter.credentials import Credentials
from plugin.adapter.errors import LoginError, RateLimitError, RefusedError, UnavailableError
from plugin.adapter.transport import Client

T = TypeVar("T")

_TOKEN_SECONDS = 24 * 3600
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Patience:
    """Waits double from `first_wait`. A rate limit longer than `longest_wait` is not sat out."""

    timeout: float = 60.0
    attempts: int = 5
    first_wait: float = 1.0
    longest_wait: float = 90.0


class Connection:
    """Safe to share between threads. Setting `stop` ends any wait."""

    def __init__(self, baseurl: str, credentials: Credentials, patience: Patience) -> None:
        self.baseurl = baseurl.rstrip("/")
        self.patience = patience
        self.stop = threading.Event()
        self._credentials = credentials
        self._lock = threading.Lock()
        self._client: Client | None = None
        if credentials.token:
            self._client = Client(self.baseurl, patience.timeout)
            self._client.use_token(credentials.token)

    def call(self, action: Callable[[Client], T]) -> T:
        """Run `action`, again if the outcome is unknown. It must be safe to repeat."""
        attempt = 0
        while True:
            try:
                return self._attempt(action)
            except UnavailableError as error:
                wait, attempt = self.patience.first_wait * 2**attempt, attempt + 1
                if isinstance(error, RateLimitError):
                    wait = max(wait, error.wait_seconds)
                if attempt >= self.patience.attempts or wait > self.patience.longest_wait:
                    raise
                _log.warning("%s Trying again in %.0f s.", error, wait)
                if self.stop.wait(wait):
                    raise

    def profile(self) -> str:
        """Ask OpenReview whose credentials these are. What a token says of itself is not proof."""
        try:
            return str(self.call(lambda client: client.get_profile().id))
        except (RefusedError, OpenReviewException) as error:
            raise LoginError("OpenReview does not know this token. Get a new one.") from error

    def _attempt(self, action: Callable[[Client], T]) -> T:
        try:
            client = self._signed_in(expired=None)
            try:
                return action(client)
            except LoginError:
                if not self._credentials.has_password:
                    raise
                return action(self._signed_in(expired=client))
        except RequestException as error:
            raise UnavailableError(
                f"No usable answer from {self.baseurl} ({type(error).__name__}). "
                "Check the network and baseurl."
            ) from error

    def _signed_in(self, expired: Client | None) -> Client:
        # A new client replaces the old one whole, so no other thread ever calls as a guest:
        # a guest gets empty lists, which would look like a venue with everything deleted.
        with self._lock:
            if self._client is None or self._client is expired:
                self._client = self._log_in()
            return self._client

    def _log_in(self) -> Client:
        client, credentials = Client(self.baseurl, self.patience.timeout), self._credentials
        try:
            client.login_user(
                credentials.username,
                credentials.password,
                expiresIn=_TOKEN_SECONDS,
                mfa_code_provider=credentials.one_time_code,
            )
        except RefusedError:
            # The platform's message is left out, since it may repeat what was sent.
            raise LoginError(
                "OpenReview refused the login. Check the username, the password and, if the "
                "account has one, the two-factor code."
            ) from None
        return client
