"""Logins, second factors and tokens."""

import secrets
import time
from dataclasses import dataclass, field

import jwt
import pyotp

from server.sandbox.platform import ApiError, Json, invalid

_DEFAULT_TOKEN_SECONDS = 3600
_MAX_TOKEN_SECONDS = 7 * 24 * 3600


@dataclass
class Account:
    profile: str
    email: str
    password: str = field(default_factory=lambda: secrets.token_hex(8))
    second_factor: str | None = None
    totp_secret: str = field(default_factory=pyotp.random_base32)


class Accounts:
    def __init__(self) -> None:
        self._by_login: dict[str, Account] = {}
        self._awaiting_code: dict[str, tuple[Account, int]] = {}
        self._key = secrets.token_hex(32)
        self._generation = 0

    def add(self, name: str) -> Account:
        account = Account(f"~{name}1", f"{name.lower()}@sandbox.example")
        self._by_login |= {account.profile: account, account.email: account}
        return account

    def log_in(self, body: Json) -> Json:
        account = self._by_login.get(str(body.get("id")))
        if account is None or body.get("password") != account.password:
            raise ApiError(400, "Error", "Invalid username or password")
        seconds = body.get("expiresIn") or _DEFAULT_TOKEN_SECONDS
        if not isinstance(seconds, int) or seconds > _MAX_TOKEN_SECONDS:
            raise invalid("expiresIn must be at most one week")
        if account.second_factor is None:
            return self._session(account, seconds)
        pending = secrets.token_hex(16)
        self._awaiting_code[pending] = account, seconds
        return {
            "mfaPending": True,
            "mfaPendingToken": pending,
            "mfaMethods": [account.second_factor],
            "preferredMethod": account.second_factor,
        }

    def verify_code(self, body: Json) -> Json:
        account, seconds = self._awaiting_code.pop(str(body.get("mfaPendingToken")), (None, 0))
        code = str(body.get("code"))
        if account is None or not pyotp.TOTP(account.totp_secret).verify(code, valid_window=1):
            raise ApiError(400, "MfaError", "Invalid verification code")
        return self._session(account, seconds)

    def token(self, account: Account, seconds: int = _DEFAULT_TOKEN_SECONDS) -> str:
        claims = {"user": _user(account), "exp": int(time.time()) + seconds}
        return jwt.encode({**claims, "generation": self._generation}, self._key)

    def expire_tokens(self) -> None:
        self._generation += 1

    def profile_of(self, authorization: str | None) -> str | None:
        """Give None for a guest."""
        if authorization is None:
            return None
        expired = ApiError(401, "TokenExpiredError", "Token has expired")
        try:
            claims = jwt.decode(authorization.removeprefix("Bearer "), self._key, ["HS256"])
        except jwt.ExpiredSignatureError:
            raise expired from None
        except jwt.InvalidTokenError:
            raise ApiError(401, "InvalidTokenError", "Invalid token") from None
        if claims["generation"] != self._generation:
            raise expired
        return str(claims["user"]["profile"]["id"])

    def profiles(self, wanted: str | None) -> Json:
        account = self._by_login.get(wanted or "")
        return {"profiles": [{"id": account.profile, "content": {}}] if account else []}

    def _session(self, account: Account, seconds: int) -> Json:
        return {"token": self.token(account, seconds), "user": _user(account)}


def _user(account: Account) -> Json:
    return {"id": account.email, "profile": {"id": account.profile}}
