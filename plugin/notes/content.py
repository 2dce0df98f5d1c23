"""The fields of a posted note. Other programs read them, so their names stay."""

TITLE_FIELD = "title"
REPORT_FIELD = "report"
MAX_REPORT_LENGTH = 200_000
# Raise this when the same text and model should give a different note, so that notes are redone.
WORDING_VERSION = 4


def field_length(text: str) -> int:
    """Count as JavaScript does, in UTF-16 units, which is never fewer than the characters."""
    return len(text.encode("utf-16-le")) // 2
