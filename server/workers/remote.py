"""The server's side: models that hand their work to a worker."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from plugin.errors import InputError
from plugin.limits import check_text_length
from plugin.models.base import BaseScorer, BaseTagger
from plugin.models.bundle import Bundle
from plugin.records import Paper, PaperScores, Sentence, TaggedSentence
from server.workers.broker import Broker

SCORES = TypeAdapter(PaperScores)


class RemoteTagger(BaseTagger):
    def __init__(self, bundle: Bundle, broker: Broker) -> None:
        super().__init__(bundle)
        self._broker, self.provider = broker, broker.provider_of(self.version)

    def tag(self, sentences: Sequence[Sentence]) -> list[TaggedSentence]:
        answers = self._broker.ask(self.version, [sentence.text for sentence in sentences])
        return [TaggedSentence(s, *answer) for s, answer in zip(sentences, answers, strict=True)]


class RemoteScorer(BaseScorer):
    def __init__(self, bundle: Bundle, broker: Broker) -> None:
        super().__init__(bundle)
        self._broker, self.provider = broker, broker.provider_of(self.version)

    def score(self, paper: Paper) -> PaperScores:
        check_text_length(paper.length, "The paper")
        answer = self._broker.ask(self.version, [paper.title, paper.abstract, paper.text])
        if isinstance(answer, str):
            raise InputError(answer)
        return SCORES.validate_python(answer)
