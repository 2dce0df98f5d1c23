"""One member of the tagger ensemble."""

from torch import Tensor, nn

from plugin.records import TAGS
from training.encoder import PooledEncoder


class SentenceClassifier(nn.Module):
    def __init__(self, encoder: PooledEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = nn.Linear(encoder.width, len(TAGS))

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        logits: Tensor = self.head(self.encoder(input_ids, attention_mask))
        return logits
