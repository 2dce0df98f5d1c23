"""The manifest of a model bundle. docs/models.md describes the format."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

FORMAT = 1
MANIFEST_FILE = "manifest.json"
TOKENIZER_FILE = "tokenizer.json"
CARD_FILE = "MODEL_CARD.md"
BASE_WEIGHTS_FILE = "model.safetensors"
INTERVAL_COVERAGE = 0.8

# A manifest may come from someone else, so it cannot name anything outside its folder.
FileName = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Figure(Frozen):
    """A held-out measurement, its 95% interval, and what a trivial answer scores."""

    metric: str
    count: int
    data: str
    value: float
    low: float
    high: float
    baseline: float
    baseline_name: str

    def __str__(self) -> str:
        return (
            f"{self.metric} {self.value:.2f} (95% interval {self.low:.2f} to {self.high:.2f}) "
            f"on {self.count} {self.data}, where {self.baseline_name} scores {self.baseline:.2f}"
        )


class TaggerSpec(Frozen):
    kind: Literal["tagger"] = "tagger"
    tags: tuple[str, ...]
    max_tokens: int
    temperature: float = Field(gt=0)
    figures: tuple[Figure, ...]


class Line(Frozen):
    intercept: float
    slope: float

    def at(self, x: float) -> float:
        return self.intercept + self.slope * x


class AspectSpec(Frozen):
    """How an aspect's margin (high logit minus low logit) becomes a score and a probability."""

    name: str
    score: Line
    log_odds: Line
    error_range: tuple[float, float]
    skill: Figure

    @property
    def validated(self) -> bool:
        return self.skill.low > 0


class ScorerSpec(Frozen):
    kind: Literal["scorer"] = "scorer"
    aspects: tuple[AspectSpec, ...]
    max_tokens: int


ModelSpec = Annotated[TaggerSpec | ScorerSpec, Field(discriminator="kind")]


class BaseEncoder(Frozen):
    """Where a thin bundle's untrained weights and tokenizer are published."""

    name: str
    revision: str | None
    checksums: dict[FileName, str]


class Manifest(Frozen):
    format: int = FORMAT
    version: str
    model: ModelSpec
    members: tuple[FileName, ...] = Field(min_length=1)
    pad_id: int
    attention_heads: int
    hidden_size: int
    base: BaseEncoder | None = None
    checksums: dict[FileName, str]
