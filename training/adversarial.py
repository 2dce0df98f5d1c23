"""Adversarial training (Miyato et al., 2017): learn also from the worst small change of a text."""

from collections.abc import Callable

from torch import Tensor, nn

# The length of a whole text's change, as a share of one token's length.
_SIZE = 0.1


def with_adversary(embeddings: nn.Module, loss: Callable[[], Tensor]) -> Tensor:
    """Backpropagate `loss()`, and give it again with the embeddings moved so as to raise it."""
    seen: list[Tensor] = []

    def watch(module: nn.Module, inputs: object, output: Tensor) -> None:
        seen.append(output.requires_grad_())
        output.retain_grad()

    with embeddings.register_forward_hook(watch):
        loss().backward()  # type: ignore[no-untyped-call]
    [clean] = seen
    assert clean.grad is not None
    direction = nn.functional.normalize(clean.grad, dim=(1, 2), eps=1e-20)  # type: ignore[arg-type]
    change = _SIZE * clean.detach().norm(dim=-1).mean() * direction
    with embeddings.register_forward_hook(lambda module, inputs, output: output + change):
        return loss()
