"""Tagging review sentences."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from plugin.errors import ModelError
from plugin.limits import check_text_length
from plugin.models.bundle import Bundle, open_tagger
from plugin.models.manifest import TaggerSpec
from plugin.models.runtime import Device, Ensemble
from plugin.models.tagging import Logits, cascade, decide
from plugin.records import TAGS_WITH_ASPECTS, Sentence, TaggedSentence
from plugin.text.language import which_are_english
from plugin.text.prepare import prepare_sentence
from plugin.text.sentences import split_fields


class Tagger:
    def __init__(
        self, folder: Path | Bundle | None = None, device: Device = "auto", fast: bool = False
    ) -> None:
        bundle = folder if isinstance(folder, Bundle) else open_tagger(folder, fast)
        if not isinstance(bundle.manifest.model, TaggerSpec):
            raise ModelError(f"{bundle.folder} holds a scorer. Name a tagger bundle here.")
        self.spec = bundle.manifest.model
        self.version = bundle.manifest.version
        self._ensemble = Ensemble(bundle, device)
        self._small = Tagger(bundle.small, device) if bundle.small else None
        self.provider = self._ensemble.provider

    def tag_fields(self, fields: Mapping[str, str]) -> list[TaggedSentence]:
        check_text_length(sum(map(len, fields.values())), "The review")
        return self.tag(split_fields(fields))

    def tag(self, sentences: Sequence[Sentence]) -> list[TaggedSentence]:
        """Give one whole review, in order: a sentence's place and neighbours count."""
        english = which_are_english([sentence.text for sentence in sentences])
        tagged = self._tag([s for s, keep in zip(sentences, english, strict=True) if keep])
        return [
            next(tagged) if keep else TaggedSentence.not_english(sentence)
            for sentence, keep in zip(sentences, english, strict=True)
        ]

    def _tag(self, sentences: Sequence[Sentence]) -> Iterator[TaggedSentence]:
        if not sentences:
            return
        logits = self._logits([prepare_sentence(sentence.text) for sentence in sentences])
        decision, names = decide(logits, self.spec.context), (*self.spec.aspects, None)
        for at, sentence in enumerate(sentences):
            tag, aspect = self.spec.tags[decision.tags[at]], None
            if decision.aspects is not None and tag in TAGS_WITH_ASPECTS:
                aspect = names[decision.aspects[at]]
            yield TaggedSentence(sentence, tag, float(decision.confidences[at]), aspect)

    def _logits(self, texts: Sequence[str]) -> Logits:
        def own(some: Sequence[str]) -> Logits:
            return self._ensemble.logits(some) / self.spec.temperature

        if self._small is None or self.spec.small_decides_from is None:
            return own(texts)
        return cascade(
            self._small._logits(texts),
            self.spec.small_decides_from,
            lambda doubtful: own([texts[at] for at in doubtful]),
        )
