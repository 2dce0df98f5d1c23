import numpy as np
import onnx
import onnxruntime
import pytest

from plugin.errors import ModelError
from plugin.models import providers, runtime
from plugin.models.bundle import open_bundle
from plugin.models.cache import prepared_folder
from plugin.models.providers import CPU, CUDA, choose_provider
from plugin.models.runtime import Ensemble

HAS_CUDA = CUDA in onnxruntime.get_available_providers()
TEXTS = ["the proof " * (n * 7 % 40) + "is unclear." for n in range(40)]
without_cuda = pytest.mark.skipif(HAS_CUDA, reason="this machine has CUDA")


@without_cuda
def test_without_cuda_auto_takes_the_cpu_and_asking_for_cuda_fails():
    assert choose_provider("auto") == CPU
    with pytest.raises(ModelError, match=r"not installed.*make gpu"):
        choose_provider("cuda")


@without_cuda
def test_a_silent_fall_back_to_the_cpu_is_noticed(monkeypatch, caplog):
    real = onnxruntime.InferenceSession
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [CUDA, CPU])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(
        onnxruntime, "InferenceSession", lambda graph, *_, **__: real(graph, None, [CPU])
    )
    with pytest.raises(ModelError, match="nvidia-smi"):
        choose_provider("cuda")
    assert (choose_provider("auto"), "CUDA did not start" in caplog.text) == (CPU, True)


def test_both_wheels_together_are_named(monkeypatch):
    monkeypatch.setattr(providers, "distributions", lambda name: [name])
    with pytest.raises(ModelError, match="both installed"):
        choose_provider("cuda")


@pytest.mark.parametrize("name", ["tagger", "scorer"])
def test_the_fp16_graph_agrees_on_the_cpu(bundles, monkeypatch, name):
    bundle = open_bundle(bundles[name])
    exact = Ensemble(bundle, "cpu").logits(TEXTS)
    monkeypatch.setattr(runtime, "precision_of", lambda *_, **__: "fp16")
    np.testing.assert_allclose(Ensemble(bundle, "cpu").logits(TEXTS), exact, atol=2e-2)
    graph = onnx.load(prepared_folder(bundle, None, "fp16") / "member-0.onnx").graph
    types = {tensor.name: tensor.data_type for tensor in graph.initializer}
    attention = [types[node.input[1]] for node in graph.node if node.op_type == "Attention"]
    assert attention == [onnx.TensorProto.FLOAT16] * 2


@pytest.mark.skipif(not HAS_CUDA, reason="needs onnxruntime-gpu and a GPU")
@pytest.mark.parametrize("name", ["tagger", "scorer"])
def test_cuda_agrees_with_the_cpu(bundles, name):
    cpu, cuda = (Ensemble(open_bundle(bundles[name]), device) for device in ("cpu", "cuda"))
    assert (cuda.provider, cuda.precision) == (CUDA, "fp16")
    np.testing.assert_allclose(cuda.logits(TEXTS), cpu.logits(TEXTS), atol=2e-2)


def test_a_batch_is_halved_until_it_fits_and_stays_so(bundles):
    ensemble, room, refused = Ensemble(open_bundle(bundles["tagger"]), "cpu"), 150, []
    expected, run = ensemble.logits(TEXTS), ensemble.run

    def cramped(rows):
        if len(rows) * max(map(len, rows)) > room:
            refused.append(rows)
            raise RuntimeError("Failed to allocate memory for requested buffer of size 1")
        return run(rows)

    ensemble.run = cramped
    np.testing.assert_allclose(ensemble.logits(TEXTS), expected, atol=1e-4)
    refused.clear()
    ensemble.logits(TEXTS)
    assert refused == []
    room = 1
    with pytest.raises(ModelError, match="not enough memory"):
        ensemble.logits(TEXTS)
