"""Quoting someone's text in a Markdown field so that none of it acts."""

import re

# Control characters, and those that reorder the text around them.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_ACTIVE = re.compile(r"[`*_\[\]<>&~|@]|:(?=//)|(?<=www)\.|^[-+#=]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
# MathJax runs after Markdown has removed escapes, and OpenReview may expand ${...} before both.
# So a dollar becomes its full-width twin, and a word joiner parts a backslash from its command.
INERT_DOLLAR = "\uff04"
_TEX = str.maketrans({"$": INERT_DOLLAR, "\\": "\\\\\u2060"})


def quote(text: str) -> str:
    one_line = " ".join(_INVISIBLE.sub(" ", text).split())
    escaped = _ACTIVE.sub(r"\\\g<0>", one_line.translate(_TEX))
    return _LIST_NUMBER.sub(r"\1\\\2", escaped)
