"""Sizes past which input is refused. OpenReview itself allows 50 MB and 200,000 characters."""

from collections.abc import ValuesView

from plugin.errors import TooLargeError

MAX_PDF_BYTES = 100 * 2**20
MAX_PDF_PAGES = 1_000
MAX_PDF_SECONDS = 60
MAX_FILE_BYTES = 512 * 2**20
MAX_TEXT_CHARS = 1_000_000
MAX_NESTING = 100


def check_text_length(length: int, what: str) -> None:
    if length > MAX_TEXT_CHARS:
        raise TooLargeError(
            f"{what} has {length:,} characters and the limit is {MAX_TEXT_CHARS:,}. Shorten it."
        )


def check_nesting(value: object, where: str) -> None:
    level = [value]
    for _ in range(MAX_NESTING):
        inside = (item.values() if isinstance(item, dict) else item for item in level)
        level = [
            item
            for items in inside
            if isinstance(items, list | ValuesView)
            for item in items
            if isinstance(item, list | dict)
        ]
        if not level:
            return
    raise TooLargeError(f"{where}: nested too deeply, past {MAX_NESTING} levels. Flatten it.")
