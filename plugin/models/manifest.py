"""The manifest of a model bundle. docs/models.md describes the format."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from plugin.records import PARTS, Part

FORMAT = 5
MANIFEST_FILE = "manifest.json"
TOKENIZER_FILE = "tokenizer.json"
WORDS_FILE = "words.safetensors"
CARD_FILE = "MODEL_CARD.md"
SMALL_FOLDER = "small"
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


class Context(Frozen):
    """Log-odds to add to a tag: `follows[previous tag][tag]`, `places[part of the review][tag]`."""

    follows: tuple[tuple[float, ...], ...]
    places: tuple[tuple[float, ...], ...]


class TaggerSpec(Frozen):
    """Notes quote `figures`, and only the card gives `details`.

    With `small_decides_from`, a smaller tagger reads first, and its word stands from that
    confidence up.
    """

    kind: Literal["tagger"] = "tagger"
    tags: tuple[str, ...]
    max_tokens: int
    temperature: float = Field(gt=0)
    figures: tuple[Figure, ...]
    details: tuple[Figure, ...] = ()
    aspects: tuple[str, ...] = ()
    context: Context | None = None
    small_decides_from: float | None = None

    @property
    def outputs(self) -> int:
        """The tags, then any aspects and "none"."""
        return len(self.tags) + (len(self.aspects) + 1 if self.aspects else 0)


class Line(Frozen):
    intercept: float
    slope: float


class Input(Frozen):
    """A value is first held between `low` and `high`."""

    name: str
    weight: float
    low: float
    high: float


class LastStage(Frozen):
    """How an aspect's margin becomes a score and a probability, for a paper read up to `part`.

    The margin is the weighted sum of the inputs or, with none, the high logit minus the low one.
    """

    name: str
    part: Part = "abstract"
    inputs: tuple[Input, ...] = ()
    score: Line
    log_odds: Line
    error_range: tuple[float, float]


class AspectSpec(LastStage):
    """`shortlists` goes by the percentage of a venue that is listed."""

    skill: Figure
    details: tuple[Figure, ...] = ()
    shortlists: dict[int, Figure] = {}

    @property
    def validated(self) -> bool:
        return self.skill.low > 0

    def __str__(self) -> str:
        read = f", read to the {self.part.replace('main', 'end')}" if self.inputs else ""
        return f"{self.name}{read} ({'' if self.validated else 'not '}validated): {self.skill}"


class ScorerSpec(Frozen):
    """`aspects` read the abstract, and `longer` holds stages for the parts after it.

    Without `reads_parts`, `aspects` read the first tokens of whatever text there is. No skill was
    measured on a body of fewer words than `shortest_body`, so such a body is not read.
    """

    kind: Literal["scorer"] = "scorer"
    aspects: tuple[AspectSpec, ...]
    max_tokens: int
    reads_parts: bool = False
    longer: tuple[AspectSpec, ...] = ()
    unknown_words_limit: float | None = None
    shortest_body: int = 0

    @property
    def stages(self) -> list[AspectSpec]:
        return sorted((*self.aspects, *self.longer), key=lambda stage: PARTS.index(stage.part))

    def given(self, part: Part) -> list[AspectSpec]:
        """Give each aspect's stage that reads the most of a paper that goes up to `part`."""
        possible = (stage for stage in self.stages if PARTS.index(stage.part) <= PARTS.index(part))
        return list({stage.name: stage for stage in possible}.values())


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
    small_version: str | None = None
    int8: bool = False
    checksums: dict[FileName, str]
