"""Tagging review sentences."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from plugin.errors import ModelError
from plugin.limits import check_text_length
from plugin.models.bundle import DEFAULT_TAGGER, open_bundle
from plugin.models.manifest import TaggerSpec
from plugin.models.runtime import Device, Ensemble
from plugin.models.voting import majority_vote
from plugin.records import Sentence, TaggedSentence
from plugin.text.prepare import prepare_sentence
from plugin.text.sentences import split_fields


class Tagger:
    def __init__(self, folder: Path | None = None, device: Device = "auto") -> None:
        bundle = open_bundle(folder or DEFAULT_TAGGER)
        if not isinstance(bundle.manifest.model, TaggerSpec):
            raise ModelError(f"{bundle.folder} holds a scorer. Name a tagger bundle here.")
        self.spec = bundle.manifest.model
        self.version = bundle.manifest.version
        self._ensemble = Ensemble(bundle, device)
        self.provider = self._ensemble.provider

    def tag_fields(self, fields: Mapping[str, str]) -> list[TaggedSentence]:
        check_text_length(sum(map(len, fields.values())), "The review")
        return self.tag(split_fields(fields))

    def tag(self, sentences: Sequence[Sentence]) -> list[TaggedSentence]:
        if not sentences:
            return []
        logits = self._ensemble.logits([prepare_sentence(sentence.text) for sentence in sentences])
        winners, confidences = majority_vote(logits, self.spec.temperature)
        return [
            TaggedSentence(sentence, self.spec.tags[winner], float(confidence))
            for sentence, winner, confidence in zip(sentences, winners, confidences, strict=True)
        ]
