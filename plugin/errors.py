"""Failures that the user can act on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # it is slow to import, and `--help` needs this module
    from pydantic import ValidationError


class ChairsideError(Exception):
    """A failure whose message names the cause and the fix, and is safe to show and to log."""


class InputError(ChairsideError):
    """A file, setting or request is not usable as given."""


class TooLargeError(InputError):
    """Input is past a stated limit."""


class ModelError(ChairsideError):
    """A model bundle cannot be made, fetched or run."""


class WorkersError(ModelError):
    """The broker, or every worker, is out of reach."""


def describe_invalid(error: "ValidationError") -> str:
    """Name each invalid field without quoting its value, which may be confidential."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'the content'}: "
        + problem["msg"].removeprefix("Value error, ")
        for problem in error.errors()[:5]
    )
