"""Settings from one TOML file and the environment. docs/reference.md lists them."""

import difflib
import ipaddress
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, get_origin
from urllib.parse import urlsplit

import platformdirs
from pydantic import Field, PositiveInt, ValidationError, field_validator

from plugin.attention.flags import Thresholds
from plugin.errors import InputError, describe_invalid
from plugin.files.source import read_source
from plugin.venue.records import Kind

DEFAULT_FILE = Path("chairside.toml")
_PREFIX = "CHAIRSIDE_"
_PATHS = ("data_dir", "tagger", "scorer")
_CREDENTIALS = ("password", "token", "secret", "username")


class Settings(Thresholds):
    venue: str = ""
    baseurl: str = ""
    post_tags: bool = True
    post_scores: bool = False
    exclude_papers: frozenset[PositiveInt] = frozenset()
    opt_out_field: str = ""
    opt_out_unless: tuple[str, ...] = ("No", "False")
    poll_seconds: float = Field(default=60, gt=0, le=86_400)
    full_pass_minutes: float = Field(default=60, gt=0)
    timeout_seconds: float = Field(default=60, gt=0, le=3600)
    retry_seconds: float = Field(default=1, gt=0, le=60)
    job_retry_seconds: float = Field(default=60, gt=0, le=3600)
    pdf_batch: int = Field(default=50, ge=1, le=50)
    tagger: Path | None = None
    fast_tagger: bool = False
    scorer: Path | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("chairside"))
    database_url: str = Field(default="", repr=False)
    broker_url: str = Field(default="", repr=False, pattern=r"^(rediss?://.+)?$")
    worker_timeout_seconds: float = Field(default=120, ge=1, le=3600)
    parallel_jobs: int | None = Field(default=None, ge=1, le=64)
    host: str = "127.0.0.1"
    port: int = Field(default=8470, ge=0, le=65_535)
    trusted_proxy: str = ""

    def posts(self, kind: Kind) -> bool:
        return self.post_tags if kind is Kind.TAGS else self.post_scores

    @property
    def jobs_at_once(self) -> int:
        return self.parallel_jobs or (8 if self.broker_url else 1)

    @field_validator("venue")
    @classmethod
    def _bare_id(cls, venue: str) -> str:
        if "://" in venue:
            raise ValueError("give the id alone, which follows `group?id=` in the address")
        return venue.strip().strip("/")

    @field_validator("baseurl")
    @classmethod
    def _encrypted(cls, baseurl: str) -> str:
        url = urlsplit(baseurl)
        if "@" in url.netloc:
            raise ValueError("must hold no credentials; they come from the environment")
        on_this_machine = url.scheme == "http" and is_loopback(url.hostname)
        if baseurl and not (url.hostname and (url.scheme == "https" or on_this_machine)):
            raise ValueError("must start with https://, or the password would travel in the clear")
        return baseurl.rstrip("/")


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def load_settings(file: Path | None, **flags: object) -> Settings:
    """Flags win over the environment, and the environment over the file."""
    if file is None and DEFAULT_FILE.exists():
        file = DEFAULT_FILE
    written = _from_file(file) if file else {}
    given = _from_environment() | {key: flag for key, flag in flags.items() if flag is not None}
    fallback = {"baseurl": os.environ.get("OPENREVIEW_API_BASEURL_V2", "")}
    try:
        settings = Settings.model_validate(fallback | written | given)
    except ValidationError as error:
        raise InputError(
            f"Invalid setting {describe_invalid(error)}. Correct it in {file or 'the flags'} or "
            f"in the {_PREFIX} variables."
        ) from None
    if str(written.get("venue", settings.venue)).strip().strip("/") != settings.venue:
        raise InputError(
            f"{file} holds the settings of {written['venue']}, not of {settings.venue}. "
            "Give each venue a file of its own, and name it with --config."
        )
    return settings


def _from_file(file: Path) -> dict[str, object]:
    try:
        written = tomllib.loads(re.sub("\r\n?", "\n", read_source(file).text()))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{file} is not valid TOML: {error}. Correct that line.") from None
    if unknown := written.keys() - Settings.model_fields.keys():
        raise InputError(f"{file}: unknown setting {min(unknown)}. {_advice(min(unknown))}")
    _refuse_passwords(file, written)
    paths = {key: written[key] for key in _PATHS if isinstance(written.get(key), str)}
    return written | {key: file.parent / Path(path).expanduser() for key, path in paths.items()}


def _refuse_passwords(file: Path, written: Mapping[str, object]) -> None:
    for key, variable in {
        "database_url": "PGPASSWORD",
        "broker_url": f"{_PREFIX}BROKER_URL",
    }.items():
        url = str(written.get(key, ""))
        if ":" in url.partition("://")[2].rpartition("@")[0] or "password=" in url:
            raise InputError(
                f"{file}: {key} must hold no password. Set {variable} in the environment."
            )


def _from_environment() -> dict[str, object]:
    found: dict[str, object] = {}
    for variable, value in os.environ.items():
        key = variable.removeprefix(_PREFIX).lower()
        if not variable.startswith(_PREFIX) or not value:
            continue
        if field := Settings.model_fields.get(key):
            is_list = get_origin(field.annotation) in (frozenset, tuple)
            found[key] = [item.strip() for item in value.split(",")] if is_list else value
        # Other programs may use the prefix too, so only a near miss counts as a slip.
        elif near := difflib.get_close_matches(key, Settings.model_fields, 1, cutoff=0.8):
            raise InputError(
                f"{variable} is not a setting. Did you mean {_PREFIX}{near[0].upper()}?"
            )
    return found


def _advice(key: str) -> str:
    if any(word in key.lower() for word in _CREDENTIALS):
        return "Credentials come from the environment only: OPENREVIEW_USERNAME and so on."
    if near := difflib.get_close_matches(key.lower(), Settings.model_fields, 1):
        return f"Did you mean {near[0]}?"
    return f"The settings are: {', '.join(Settings.model_fields)}."
