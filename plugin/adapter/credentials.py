"""What an account signs in with. None of it is ever printed."""

import os
from dataclasses import dataclass

import pyotp

from plugin.adapter.errors import LoginError


@dataclass(frozen=True, repr=False)
class Credentials:
    token: str = ""
    username: str = ""
    password: str = ""
    totp_secret: str = ""
    totp_code: str = ""

    @classmethod
    def from_environment(cls) -> "Credentials":
        credentials = cls(
            token=os.environ.get("OPENREVIEW_TOKEN", "").strip(),
            username=os.environ.get("OPENREVIEW_USERNAME", ""),
            password=os.environ.get("OPENREVIEW_PASSWORD", ""),
            totp_secret=os.environ.get("OPENREVIEW_TOTP_SECRET", ""),
        )
        if not credentials.token and not credentials.has_password:
            raise LoginError(
                "No OpenReview credentials. Set OPENREVIEW_USERNAME and OPENREVIEW_PASSWORD, "
                "or OPENREVIEW_TOKEN, in the environment."
            )
        return credentials

    @property
    def has_password(self) -> bool:
        return bool(self.username and self.password)

    def one_time_code(self, _method: str) -> str:
        """Never empty, because the client would then prompt on the terminal."""
        if self.totp_code:
            return self.totp_code
        if not self.totp_secret:
            raise LoginError(
                "This account needs a two-factor code. Enter it when signing in, or, for a "
                "command, set OPENREVIEW_TOTP_SECRET to the authenticator's secret key."
            )
        try:
            return pyotp.TOTP(self.totp_secret.replace(" ", "")).now()
        except ValueError:
            raise LoginError(
                "OPENREVIEW_TOTP_SECRET must be the authenticator's base32 key, not a code."
            ) from None
