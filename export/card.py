"""The model card that travels with a bundle."""

from plugin.models.manifest import TaggerSpec
from training.checkpoint import Checkpoint


def model_card(checkpoint: Checkpoint, version: str) -> str:
    model, encoder = checkpoint.model, checkpoint.encoder
    if isinstance(model, TaggerSpec):
        purpose = f"Gives each sentence of a peer review one tag: {', '.join(model.tags)}."
        if model.aspects:
            purpose += f" A strength, weakness or request may be about {', '.join(model.aspects)}."
        figures = [f"- {figure}." for figure in (*model.figures, *model.details)]
    else:
        purpose = "Predicts reviewers' mean scores for a paper. It must not decide a paper's fate."
        figures = [
            "\n  - ".join(map(str, [f"- {stage}", *stage.details, *stage.shortlists.values()]))
            for stage in model.stages
        ]
    tuning = f"rank-{encoder.rank} adapters" if encoder.rank else "all weights fine-tuned"
    unit = "sentence" if isinstance(model, TaggerSpec) else "passage"
    return "\n\n".join(
        [
            f"# Chairside {version}",
            purpose,
            f"Encoder: `{encoder.name}`, {tuning}. Members: {checkpoint.members}. "
            f"Reads the first {model.max_tokens} tokens of each {unit}.",
            "## Data, method and limits",
            checkpoint.method,
            "## Held-out figures",
            "\n".join(figures) + "\n",
        ]
    )
