"""Reading the query string."""

from flask import request

from plugin.errors import InputError

LARGEST_NUMBER = 10**7


def whole_number(name: str, lowest: int, highest: int = LARGEST_NUMBER) -> int:
    """Give 0 if the argument is absent."""
    written = request.args.get(name)
    if written is None:
        return 0
    if not (written.isdecimal() and len(written) < 10 and lowest <= int(written) <= highest):
        raise InputError(f"{name} must be a whole number from {lowest} to {highest}.")
    return int(written)
