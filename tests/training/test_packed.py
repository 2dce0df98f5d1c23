import pytest
import torch

from plugin.errors import InputError
from tests.support.tiny import make_encoder
from training import packed
from training.encoder import PooledEncoder, as_batch, find_encoder
from training.packed import PackedEncoder
from training.quick_linear import short_products

TEXTS = ["the proof is unclear.", "please", "add a baseline " * 5, "please"]


@pytest.mark.parametrize(
    ("architecture", "rank", "frozen"),
    [("bert", 4, 0), ("roberta", 4, 1), ("bert", 0, 1), ("roberta", 0, 0)],
)
def test_it_gives_the_vectors_and_gradients_of_transformers(tmp_path, architecture, rank, frozen):
    spec = find_encoder(str(make_encoder(tmp_path, architecture)), rank, frozen)
    theirs, ours, text = (
        PooledEncoder(spec).eval(),
        PackedEncoder(spec).eval(),
        spec.text_encoder(64),
    )
    for name, weight in theirs.named_parameters():
        if "lora_B" in name:  # at zero it would hide a wrong gradient
            torch.nn.init.normal_(weight, std=0.1)
    ours.load_state_dict(theirs.state_dict())
    direction = torch.randn(theirs.width)
    for texts in (TEXTS[:2], TEXTS):  # the second batch is partly known from the first
        vectors = [model(*as_batch(text, text.encode(texts), model)) for model in (ours, theirs)]
        torch.testing.assert_close(*vectors)
        (torch.stack(vectors) @ direction).sum().backward()
    gradients = [
        {name: weight.grad for name, weight in model.named_parameters() if weight.requires_grad}
        for model in (ours, theirs)
    ]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)
    assert any(".layer.0." in name for name in gradients[0]) == (not frozen)


def test_short_products_keep_the_gradient_and_leave_predictions_exact(encoder):
    spec = find_encoder(str(encoder), 4)
    model, text = PackedEncoder(spec), spec.text_encoder(64)
    batch, direction = as_batch(text, text.encode(TEXTS), model), torch.randn(model.width)
    trained = [weight for weight in model.parameters() if weight.requires_grad]

    def gradient():
        torch.manual_seed(0)
        found = torch.autograd.grad((model.train()(*batch) @ direction).sum(), trained)
        return torch.cat([part.flatten() for part in found])

    exact, predicted = gradient(), model.eval()(*batch)
    with short_products():
        assert torch.equal(model(*batch), predicted)
        assert (gradient() - exact).norm() < 0.02 * exact.norm()
    assert torch.equal(gradient(), exact)


def test_frozen_layers_run_once_without_dropout_while_there_is_room(tmp_path, monkeypatch):
    spec = find_encoder(str(make_encoder(tmp_path)), 4, 1)
    model, text, rows = PackedEncoder(spec).train(), spec.text_encoder(64), []
    model.transformer.embeddings.register_forward_hook(lambda _, __, out: rows.append(len(out)))

    def run(encoder, texts):
        return encoder(*as_batch(text, text.encode(texts), encoder))

    run(model, TEXTS[:2])
    torch.testing.assert_close(run(model.eval(), TEXTS), run(PooledEncoder(spec).eval(), TEXTS))
    assert rows == [2, 1]
    monkeypatch.setattr(packed, "_MAX_KEPT_BYTES", 0)
    run(model, ["thanks"])
    run(model, ["thanks"])
    assert rows == [2, 1, 1, 1]


def test_freezing_every_layer_is_refused(encoder):
    with pytest.raises(InputError, match="Lower --frozen-layers"):
        find_encoder(str(encoder), 4, 2)
