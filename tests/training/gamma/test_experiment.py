import os
import re
import socket
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import f1_score, precision_score, roc_auc_score

from plugin.records import ASPECTS, Paper
from tests.support.commands import run_main
from tests.support.rig import ROOT
from training.corpora.peerread import ACL_2017, load_peerread
from training.corpora.scored import ScoredPaper
from training.gamma.experiment.__main__ import main
from training.gamma.experiment.methods import Bench
from training.gamma.experiment.metrics import answers
from training.gamma.experiment.tasks import make_task

MEANS = [4.0] * 30 + [3.99] * 50
PAPERS = [ScoredPaper("v", Paper("", ""), {"clarity": mean}) for mean in MEANS]
PAPERS += [ScoredPaper("v", Paper("", ""), {})] * 5


def test_the_classes_of_the_papers_first_table_come_out_exactly():
    data = ROOT.parent / "shared/data"
    if not data.is_dir():
        pytest.skip("PeerRead is not here")
    papers = [paper for paper in load_peerread(data) if paper.venue == ACL_2017]
    sizes = [make_task(papers, aspect, False, 5, 0).class_size for aspect in ASPECTS]
    assert sizes == [60, 40, 59, 22, 52, 54, 66]


@pytest.mark.parametrize("shuffled", [False, True])
def test_folds_are_balanced_and_keep_their_three_parts_apart(shuffled):
    task = make_task(PAPERS, "clarity", shuffled, 5, 0)
    tested = np.concatenate([fold.test for fold in task.folds])
    assert (len(set(tested)), task.labels[tested].sum(), tested.max() < 80) == (60, 30, True)
    assert (task.labels[tested] == (tested < 30)).all() != shuffled
    for fold in task.folds:
        assert sorted([*fold.train, *fold.validation, *fold.test]) == sorted(tested)
        assert task.labels[fold.validation].mean() == 0.5


def test_only_the_papers_way_of_choosing_gains_from_a_coin():
    task, coin = make_task(PAPERS, "clarity", False, 5, 0), np.random.default_rng(0)
    margins = [coin.normal(size=(50, len(fold.held_out))) for fold in task.folds]
    honest, lucky = (answers(task, margins, best_on_test) for best_on_test in (False, True))
    assert honest.accuracy()[0] < 0.65 < 0.75 < lucky.f1()[0]

    high = honest.margins > 0
    assert honest.f1()[0] == pytest.approx(f1_score(honest.labels, high))
    assert honest.precision_of_negatives()[0] == precision_score(~honest.labels, ~high)
    folds = [honest.folds == fold for fold in range(5)]
    by_fold = [roc_auc_score(honest.labels[own], honest.margins[own]) for own in folds]
    assert honest.auc()[0] == pytest.approx(np.mean(by_fold))


def test_two_processes_share_a_run_and_a_third_finds_it_done(
    corpora, encoder, tmp_path, monkeypatch
):
    flags = ["--data", corpora, "--encoder", encoder, "--max-tokens", 64, "--out", tmp_path / "run"]
    flags += ["--aspect", "recommendation", "--folds", 2, "--steps", 30, "--sweep", 0]
    flags += ["--learning-rate", 0.01, "--noise", 0.05]
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # What `accelerate launch` sets for its processes.
    shared = {"WORLD_SIZE": "2", "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port)}
    shared |= {"GLOO_SOCKET_IFNAME": socket.if_indextoname(1), "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, "-m", "training.gamma.experiment", *map(str, flags)]
    processes = [
        subprocess.Popen(
            command,
            cwd=ROOT,
            env=os.environ | shared | {"RANK": rank, "LOCAL_RANK": rank},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        for rank in "01"
    ]
    said = [process.communicate()[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], said
    assert [("Trial 15 of 15" in text, "Held out" in text) for text in said] == [
        (True, True),
        (True, False),
    ]

    report = (tmp_path / "run/report.md").read_text(encoding="utf-8")

    def auc(view, method):
        row = re.search(rf"## {view}\n.*?\| {method} \|(.*?)\n", report, re.DOTALL)[1]
        return float(row.split("|")[2].split()[0])

    assert "| Always high | 0.500 (" in report
    for method in ("TF-IDF", "Plain fine-tuning", "Γ-model", "Ladder", "Γ-Trans"):
        assert auc("Shuffled labels, held out", method) < 0.7 < auc("Held out", method), method
    for picture in ("methods.png", "sweep.png"):
        assert (tmp_path / "run" / picture).read_bytes().startswith(b"\x89PNG")

    monkeypatch.setattr(Bench, "margins", lambda *_: pytest.fail("trained again"))
    assert run_main(main, *flags) == 0
    assert (tmp_path / "run/report.md").read_text(encoding="utf-8") == report


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--aspect", "charm"], "Choose from"), (["--folds", 40], "Lower --folds")],
)
def test_bad_flags_name_their_fix(corpora, capsys, flags, message):
    assert run_main(main, "--data", corpora, *flags) == 1
    assert message in capsys.readouterr().err
