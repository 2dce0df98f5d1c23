import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from tests.support.tiny import make_encoder
from training import packed
from training.encoder import PooledEncoder, find_encoder
from training.gamma.experiment.ladder import GAMMA_MODEL, LADDER, Ladder
from training.gamma.model import GammaTrans
from training.gamma.parts import Denoiser, supervised_cost
from training.loop import Run, device, fit
from training.packed import PackedEncoder

IDS = torch.randint(4, 20, (6, 19), generator=torch.Generator().manual_seed(0))
MASK = torch.ones_like(IDS)
NONE = torch.nan


@pytest.fixture(params=[(PooledEncoder, 0), (PackedEncoder, 0), (PackedEncoder, 1)])
def model(encoder, request):
    kind, frozen = request.param
    torch.manual_seed(0)
    return GammaTrans(kind(find_encoder(str(encoder), 2, frozen)), aspects=1).train()


def standardised(values):
    return (values - values.mean(axis=0)) / np.sqrt(values.var(axis=0) + 1e-5)


def test_the_paths_are_equal_without_noise_and_the_noise_is_gone_afterwards(model):
    clean = model.clean_z(IDS, MASK)
    assert not torch.allclose(model.corrupted_z(IDS, MASK, 0.3), clean, atol=0.1)
    torch.testing.assert_close(model.corrupted_z(IDS, MASK, 0.0), clean)


def test_noise_enters_at_the_embeddings_and_after_every_layer(model):
    transformer, made, taken = model.encoder.transformer, [], []
    layers = transformer.encoder.layer
    for module in (transformer.embeddings, *(layer.output for layer in layers)):
        module.register_forward_hook(lambda _, __, out: made.append(out.reshape(-1, 32)))
    for layer in layers:
        query = layer.attention.self.query
        query.register_forward_pre_hook(lambda _, given: taken.append(given[0].reshape(-1, 32)))
    packed._kept.cache_clear()
    pooled = model.encoder(IDS, MASK, 0.3)
    added = [(after - before).std().item() for before, after in zip(made, taken, strict=False)]
    last = pooled - made[-1].view(6, 19, 32).mean(dim=1)
    assert [*added, last.std().item() * 19**0.5] == pytest.approx([0.3] * 3, rel=0.15)


def test_inference_uses_the_clean_paths_statistics_from_the_first_batch_on(model):
    model.corrupted_z(IDS, MASK, 0.3)
    assert not model.norm.running_mean.any()
    with torch.no_grad():
        first, second = (model.project(model.encoder(ids, MASK)).numpy() for ids in (IDS, IDS - 1))
        model.clean_z(IDS, MASK)
        model.clean_z(IDS - 1, MASK)
        alone = model.eval()(IDS[:1], MASK[:1]).numpy()
    mean = 0.9 * first.mean(axis=0) + 0.1 * second.mean(axis=0)
    variance = 0.9 * first.var(axis=0, ddof=1) + 0.1 * second.var(axis=0, ddof=1)
    assert alone[0, 0] == pytest.approx((first[0] - mean) / np.sqrt(variance + 1e-5), abs=1e-3)


def test_the_denoiser_matches_a_value_worked_by_hand():
    denoiser = Denoiser(1)
    denoiser.mean.data = torch.tensor([[2.0], [1.0], [-1.0], [3.0], [0.5]])
    denoiser.gain.data = torch.tensor([[1.0], [2.0], [-2.0], [0.25], [1.0]])
    # At u = 1 both sigmoids are 0.5: the mean is 1 + 3 + 0.5, and the gain 0.5 + 0.25 + 1.
    assert denoiser(torch.tensor([[6.5]]), torch.tensor([[1.0]])).item() == (6.5 - 4.5) * 1.75 + 4.5


def test_both_costs_match_the_equations_worked_in_numpy(model, monkeypatch):
    noisy = torch.randn(6, 2)
    monkeypatch.setattr(model, "corrupted_z", lambda *_: noisy)
    model.beta.data, model.gamma.data = torch.tensor([0.2, -0.1]), torch.tensor([1.5, 0.5])
    model.denoiser.mean.data[3], model.denoiser.gain.data[3] = 0.7, 0.2
    targets = torch.tensor([[1], [0], *[[NONE]] * 4])
    supervised, denoising = model.costs(IDS, MASK, targets, noise=0.3)

    z = standardised(model.project(model.encoder(IDS, MASK)).detach().numpy())
    odds = np.exp([1.5, 0.5] * (noisy.numpy() + np.array([0.2, -0.1])))
    y = odds / odds.sum(axis=1, keepdims=True)
    u = standardised(y)
    denoised = (noisy.numpy() - 0.7 * u) * (0.2 * u + 1) + 0.7 * u
    assert supervised.item() == pytest.approx(-np.log(y[0, 1] * y[1, 0]) / 2, abs=1e-4)
    assert denoising.item() == pytest.approx(np.square(z - standardised(denoised)).mean(), abs=1e-3)


def test_a_missing_label_is_masked_and_a_share_is_a_label():
    logits = torch.tensor([[[0.0, np.log(3)], [9.0, 0.0]]])
    expected = -(0.6 * np.log(0.75) + 0.4 * np.log(0.25))
    assert supervised_cost(logits, torch.tensor([[0.6, NONE]])).item() == pytest.approx(expected)


def test_unlabelled_papers_train_the_encoder_through_the_denoising_cost(model):
    supervised, denoising = model.costs(IDS, MASK, torch.full((6, 1), NONE), noise=0.3)
    denoising.backward()
    assert supervised.item() == 0
    assert any(p.grad is not None and p.grad.any() for p in model.encoder.parameters())


def test_mixed_precision_still_trains_the_encoder(encoder):
    model = GammaTrans(PooledEncoder(find_encoder(str(encoder), 0)), 1)
    targets = torch.tensor([[0.0], [1.0]] * 3)
    batch = [tensor.to(device()) for tensor in (IDS, MASK, targets)]
    run = Run("", 30, 3e-3, 0, None, mixed_precision=True)
    fit(model, lambda _: sum(model.costs(*batch, 0.05)), run)
    assert model.cpu()(IDS, MASK).argmax(dim=-1).tolist() == targets.tolist()
    assert model.encoder.transformer.encoder.layer[0].output.dense.weight.grad.any()


@pytest.mark.parametrize(("weights", "decodes"), [(LADDER, True), (GAMMA_MODEL, False)])
def test_the_ladder_decodes_every_layer_and_the_gamma_model_only_the_top(weights, decodes):
    torch.manual_seed(0)
    ladder, vectors, targets = Ladder(8, weights), torch.randn(16, 8), torch.full((16,), NONE)
    assert ladder.costs(vectors, targets, 0.0)[1].item() == pytest.approx(0, abs=1e-4)
    ladder.costs(vectors, targets, 0.3)[1].backward()
    assert [d.mean.grad is not None for d in ladder.denoisers] == [*[decodes] * 6, True]


@pytest.mark.parametrize("kind", [PooledEncoder, PackedEncoder])
def test_a_longformer_gives_the_vectors_of_transformers_own(tmp_path, kind):
    folder, mask = make_encoder(tmp_path, "longformer"), MASK.clone()
    mask[0, 6:] = 0
    ids = IDS.masked_fill(mask == 0, 1)
    states = AutoModel.from_pretrained(folder)(input_ids=ids, attention_mask=mask)[0]
    expected = (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)
    torch.testing.assert_close(kind(find_encoder(str(folder), 2, 1)).eval()(ids, mask), expected)


def test_an_encoder_published_only_in_torchs_format_loads(tmp_path):
    spec = find_encoder(str(make_encoder(tmp_path)), 0)
    expected = PooledEncoder(spec).eval()(IDS, MASK)
    torch.save(load_file(tmp_path / "model.safetensors"), tmp_path / "pytorch_model.bin")
    (tmp_path / "model.safetensors").unlink()
    torch.testing.assert_close(PooledEncoder(spec).eval()(IDS, MASK), expected)
