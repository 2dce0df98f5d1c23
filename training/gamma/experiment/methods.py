"""The methods that are compared. Each gives its margins at several checkpoints, to choose among."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, partial

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn

from training.encoder import as_batch, find_encoder
from training.gamma.experiment.ladder import GAMMA_MODEL, LADDER, Ladder
from training.gamma.experiment.presets import Settings
from training.gamma.experiment.tasks import Fold, Task
from training.gamma.model import GammaTrans
from training.gamma.parts import supervised_cost
from training.loop import Run, device, fit, predict
from training.packed import PackedEncoder
from training.pragtag.model import SentenceClassifier

_BATCH_SIZE = 8
_LADDER_LEARNING_RATE = 3e-3
Margins = NDArray[np.float32]
_Loss = Callable[[list[int], Tensor], Tensor]


class Method(StrEnum):
    CONSTANT = "Always high"
    TF_IDF = "TF-IDF"
    PLAIN = "Plain fine-tuning"
    GAMMA_MODEL = "Γ-model"
    LADDER = "Ladder"
    GAMMA_TRANS = "Γ-Trans"


SEMI_SUPERVISED = (Method.GAMMA_MODEL, Method.LADDER, Method.GAMMA_TRANS)


@dataclass(frozen=True)
class Trial:
    method: Method
    task: Task
    fold: Fold
    unlabelled: int


class Bench:
    """Papers go by their place in `labelled + unlabelled`."""

    def __init__(
        self, settings: Settings, labelled: Sequence[str], unlabelled: Sequence[str]
    ) -> None:
        self.settings, self.texts = settings, [*labelled, *unlabelled]
        self.encoder = find_encoder(settings.encoder, settings.rank, settings.frozen_layers)
        self._text = self.encoder.text_encoder(settings.max_tokens)
        self._rows = self._text.encode(self.texts)
        self.pool = list(range(len(labelled), len(self.texts)))
        random.Random(settings.seed).shuffle(self.pool)

    def margins(self, trial: Trial) -> Margins:
        """Give checkpoints x the fold's held-out papers. A margin above 0 answers high."""
        if trial.method is Method.CONSTANT:
            return np.ones((1, len(trial.fold.held_out)), np.float32)
        if trial.method is Method.TF_IDF:
            return self._tf_idf(trial)
        if trial.method in (Method.GAMMA_MODEL, Method.LADDER):
            return self._on_frozen_vectors(trial)
        return self._fine_tuned(trial)

    def _tf_idf(self, trial: Trial) -> Margins:
        """It counts the tokens that the encoders read. Its checkpoints are values of C."""
        train, held_out = trial.fold.train, trial.fold.held_out
        vectoriser = TfidfVectorizer(analyzer=list, sublinear_tf=True)
        seen = vectoriser.fit_transform([self._rows[index] for index in train])
        unseen = vectoriser.transform([self._rows[index] for index in held_out])
        labels = trial.task.labels[train]
        models = (
            LogisticRegression(C=c, class_weight="balanced", max_iter=1000).fit(seen, labels)
            for c in np.logspace(-1, 3, self.settings.checkpoints)
        )
        return np.array([model.decision_function(unseen) for model in models], np.float32)

    @cached_property
    def _vectors(self) -> Tensor:
        """Each dimension is scaled by the unlabelled papers, or the noise would drown it."""
        encoder = PackedEncoder(self.encoder).to(device()).eval()
        vectors = predict(encoder, self._text, self.texts, "Encoding the papers")
        scaled = (vectors - vectors[self.pool].mean(axis=0)) / vectors[self.pool].std(axis=0)
        return torch.from_numpy(np.nan_to_num(scaled, posinf=0, neginf=0)).to(device())

    def _on_frozen_vectors(self, trial: Trial) -> Margins:
        settings, vectors = self.settings, self._vectors
        torch.manual_seed(settings.seed)
        model = Ladder(vectors.shape[1], LADDER if trial.method is Method.LADDER else GAMMA_MODEL)

        def loss(papers: list[int], targets: Tensor) -> Tensor:
            supervised, denoising = model.costs(vectors[papers], targets, settings.noise)
            return supervised + denoising

        def logits() -> Margins:
            return np.asarray(model(vectors[trial.fold.held_out]).cpu())

        run = Run(trial.method, settings.ladder_steps, _LADDER_LEARNING_RATE, settings.seed, None)
        return self._train(trial, model, loss, logits, run)

    def _fine_tuned(self, trial: Trial) -> Margins:
        settings, plain = self.settings, trial.method is Method.PLAIN
        torch.manual_seed(settings.seed)
        encoder = PackedEncoder(self.encoder)
        quiet = settings.quiet_start
        model = SentenceClassifier(encoder, 2) if plain else GammaTrans(encoder, 1, quiet)

        def loss(papers: list[int], targets: Tensor) -> Tensor:
            ids, mask = as_batch(self._text, [self._rows[index] for index in papers], model)
            if not isinstance(model, GammaTrans):
                return supervised_cost(model(ids, mask), targets)
            supervised, denoising = model.costs(ids, mask, targets[:, None], settings.noise)
            return supervised + settings.denoising_weight * denoising

        held_out = [self.texts[index] for index in trial.fold.held_out]
        rate = settings.plain_learning_rate if plain else settings.learning_rate
        mixed = settings.mixed_precision and device() == "cuda"
        run = Run(trial.method, settings.steps, rate, settings.seed, None, mixed)
        return self._train(
            trial, model, loss, partial(predict, model, self._text, held_out, ""), run
        )

    def _train(
        self, trial: Trial, model: nn.Module, loss: _Loss, logits: Callable[[], Margins], run: Run
    ) -> Margins:
        chooser, margins = random.Random(run.seed), []
        train, pool = trial.fold.train.tolist(), self.pool[: trial.unlabelled]
        epochs = 1 + run.steps * _BATCH_SIZE // len(train)
        order = [index for _ in range(epochs) for index in chooser.sample(train, len(train))]
        checked = np.linspace(0, run.steps, self.settings.checkpoints + 1).round()

        def loss_at(step: int) -> Tensor:
            labelled = order[step * _BATCH_SIZE : (step + 1) * _BATCH_SIZE]
            extra = chooser.choices(pool, k=_BATCH_SIZE) if pool else []
            targets = [*map(float, trial.task.labels[labelled]), *[np.nan] * len(extra)]
            return loss([*labelled, *extra], torch.tensor(targets, device=device()))

        def after_step(done: int) -> None:
            if done in checked:
                model.eval()
                with torch.no_grad():
                    margins.append(np.diff(logits().reshape(-1, 2))[:, 0])
                model.train()

        fit(model, loss_at, run, after_step)
        return np.stack(margins)
