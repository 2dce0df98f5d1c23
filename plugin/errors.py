"""Failures that the user can act on."""

from pydantic import ValidationError


class ChairsideError(Exception):
    """A failure whose message names the cause and the fix, and is safe to show and to log."""


class InputError(ChairsideError):
    """A file, setting or request is not usable as given."""


class TooLargeError(InputError):
    """Input is past a stated limit."""


class ModelError(ChairsideError):
    """A model bundle cannot be made, fetched or run."""


def describe_invalid(error: ValidationError) -> str:
    """Name each invalid field without quoting its value, which may be confidential."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'the content'}: "
        + problem["msg"].removeprefix("Value error, ")
        for problem in error.errors()[:5]
    )
