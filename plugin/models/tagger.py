"""Tagging review sentences."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from plugin.models.base import BaseTagger
from plugin.models.bundle import Bundle, open_tagger
from plugin.models.providers import Device
from plugin.models.runtime import Ensemble
from plugin.models.tagging import Logits, cascade, decide
from plugin.records import TAGS_WITH_ASPECTS, Sentence, TaggedSentence
from plugin.text.language import which_are_english
from plugin.text.prepare import prepare_sentence


class Tagger(BaseTagger):
    def __init__(
        self,
        folder: Path | Bundle | None = None,
        device: Device = "auto",
        fast: bool = False,
        cache: Path | None = None,
    ) -> None:
        bundle = folder if isinstance(folder, Bundle) else open_tagger(folder, fast)
        super().__init__(bundle)
        self._ensemble = Ensemble(bundle, device, cache)
        self._small = Tagger(bundle.small, device, cache=cache) if bundle.small else None
        self.provider, self.precision = self._ensemble.provider, self._ensemble.precision

    def tag(self, sentences: Sequence[Sentence]) -> list[TaggedSentence]:
        english = which_are_english([sentence.text for sentence in sentences])
        tagged = self._tag([s for s, keep in zip(sentences, english, strict=True) if keep])
        return [
            next(tagged) if keep else TaggedSentence.not_english(sentence)
            for sentence, keep in zip(sentences, english, strict=True)
        ]

    def _tag(self, sentences: Sequence[Sentence]) -> Iterator[TaggedSentence]:
        if not sentences:
            return
        logits = self.logits([prepare_sentence(sentence.text) for sentence in sentences])
        decision, names = decide(logits, self.spec.context), (*self.spec.aspects, None)
        for at, sentence in enumerate(sentences):
            tag, aspect = self.spec.tags[decision.tags[at]], None
            if decision.aspects is not None and tag in TAGS_WITH_ASPECTS:
                aspect = names[decision.aspects[at]]
            yield TaggedSentence(sentence, tag, float(decision.confidences[at]), aspect)

    def logits(self, texts: Sequence[str]) -> Logits:
        """`texts` are prepared sentences."""

        def own(some: Sequence[str]) -> Logits:
            return self._ensemble.logits(some) / self.spec.temperature

        if self._small is None or self.spec.small_decides_from is None:
            return own(texts)
        return cascade(
            self._small.logits(texts),
            self.spec.small_decides_from,
            lambda doubtful: own([texts[at] for at in doubtful]),
        )
