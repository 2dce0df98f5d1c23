"""Telling English from other languages, by script, accents and small words.

It errs towards English: formulas, references and headings have no language, and must be tagged.
"""

import re
import unicodedata
from collections.abc import Sequence

_ENGLISH = frozenset(
    """the and of to is are be been this that these with for not it its on by as at or from which
    what how why would should could can does have has more very well but there their they you we
    please paper authors""".split()  # noqa: SIM905
)
# French, Spanish, Portuguese, Italian, German, Dutch, Nordic, Polish, Turkish and Indonesian.
_OTHER = frozenset(
    """le la les un une des du de est sont pas que qui dans pour avec sur ce cette mais plus au aux
    el los las una del es en por para con se muy pero como sus este esta bien
    os um uma da das dos em na com muito mais bem
    il lo gli di che della delle dei nel sono molto questo questa
    der die den dem ein eine einen und ist sind nicht mit von zu auf sehr werden wird auch aber
    het een van zijn niet voor dat ook maar wordt goed
    och og att ikke inte som det er av med
    nie jest oraz ale dla bardzo
    bir ve bu ile daha ancak olarak
    yang dan ini itu dengan untuk tidak dari pada""".split()  # noqa: SIM905
)
_NOT_PROSE = re.compile(r"\$[^$]{0,300}\$|`[^`]{0,300}`|\\\w+|https?:\S+")
_NAME_PARTICLE = re.compile(r"\b(?:van|von|de)(?: der| den| la)? (?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+")
_END_OF_LATIN, _VIETNAMESE, _START_OF_CJK = "\u0250", ("\u1e00", "\u1eff"), "\u2e80"
_MIN_CUES = 2
_WORDS_WITHOUT_ENGLISH = 40


def which_are_english(sentences: Sequence[str]) -> list[bool]:
    """A sentence that shows no language takes that of the review around it."""
    counts = [_cues(sentence) for sentence in sentences]
    english, other, words = (sum(count[n] for count in counts) for n in range(3))
    review_is_english = (other < _MIN_CUES or english >= other) and (
        english > 0 or words < _WORDS_WITHOUT_ENGLISH
    )
    if not review_is_english:
        return [english >= _MIN_CUES and english > other for english, other, _ in counts]
    # Names and titles in an English review hold stray cues, so it takes more of them here.
    return [other <= max(english, _MIN_CUES, words / 5) for english, other, words in counts]


def _cues(sentence: str) -> tuple[int, int, int]:
    """Count signs of English, signs of other languages, and words."""
    prose = _NAME_PARTICLE.sub("", _NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", sentence)))
    words = [word for word in _WORD.findall(prose) if len(word) > 1 or _is_other_script(word)]
    english = sum(word.lower() in _ENGLISH for word in words)
    # A capital past the first word marks a name.
    plain = [word.lower() for at, word in enumerate(words) if at == 0 or not word[0].isupper()]
    return english, sum(map(_weight_as_other, plain)), len(words)


def _weight_as_other(word: str) -> int:
    if word[0] >= _START_OF_CJK:  # these scripts put no spaces between words
        return (len(word) + 1) // 2
    if _is_other_script(word):
        return 1 + len(word) // 12  # nor does Thai
    accented = any("\xdf" <= letter < _END_OF_LATIN or _is_vietnamese(letter) for letter in word)
    return int(accented or word in _OTHER)


def _is_other_script(word: str) -> bool:
    """Greek letters, alone or in pairs, are mathematics."""
    letters = [letter for letter in word if letter >= "\u0370" and not _is_vietnamese(letter)]
    return len(letters) == len(word) and (word[0] >= "\u0400" or len(word) > 2)


def _is_vietnamese(letter: str) -> bool:
    return _VIETNAMESE[0] <= letter <= _VIETNAMESE[1]
