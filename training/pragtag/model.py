"""One member of the tagger ensemble."""

from torch import Tensor, nn

from training.encoder import PooledEncoder


class SentenceClassifier(nn.Module):
    """Its logits are those of the tags, followed by those of the aspects if it has any."""

    def __init__(self, encoder: PooledEncoder, outputs: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = nn.Linear(encoder.width, outputs)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        logits: Tensor = self.head(self.encoder(input_ids, attention_mask))
        return logits
