"""A chair's corrections of tags. Each holds for as long as its sentence is unchanged."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace

from plugin.records import TAGS_WITH_ASPECTS, TaggedSentence

# A review's corrected tags, by `sentence_key`.
Corrections = Mapping[str, str]


def sentence_key(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:32]


def corrected(
    sentences: Iterable[TaggedSentence], corrections: Corrections
) -> list[TaggedSentence]:
    def one(tagged: TaggedSentence) -> TaggedSentence:
        if not corrections or not (tag := corrections.get(sentence_key(tagged.sentence.text))):
            return tagged
        aspect = tagged.aspect if tag in TAGS_WITH_ASPECTS else None
        return replace(tagged, tag=tag, confidence=1.0, aspect=aspect, tagged=True, corrected=True)

    return list(map(one, sentences))
