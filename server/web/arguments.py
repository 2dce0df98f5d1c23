"""Reading the query string."""

import re

from flask import request

from plugin.errors import InputError

LARGEST_NUMBER = 10**7
_OWN_ADDRESS = re.compile(r"(?:/[\w-]+)+(?:\?[\w=&%+.~-]*)?(?:#[\w-]*)?", re.ASCII)


def whole_number(name: str, lowest: int, highest: int = LARGEST_NUMBER) -> int:
    """Give 0 if the argument is absent."""
    written = request.args.get(name)
    if written is None:
        return 0
    if not (written.isdecimal() and len(written) < 10 and lowest <= int(written) <= highest):
        raise InputError(f"{name} must be a whole number from {lowest} to {highest}.")
    return int(written)


def own_address(wanted: str | None) -> str | None:
    """Give a place to redirect to only if it is on this server."""
    return wanted if wanted and _OWN_ADDRESS.fullmatch(wanted) else None
