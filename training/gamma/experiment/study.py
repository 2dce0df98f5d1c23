"""Which trials the experiment has, and running each of them once."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np
from accelerate import PartialState

from training.gamma.experiment.methods import SEMI_SUPERVISED, Bench, Margins, Method, Trial
from training.gamma.experiment.metrics import METRICS, Values, answers
from training.gamma.experiment.tasks import Task
from training.loop import cached_array, device, say, state_file


class Study:
    """The sweep is on the first task."""

    def __init__(self, bench: Bench, tasks: Sequence[Task], out: Path) -> None:
        self.bench, self.tasks, self._out = bench, tasks, out
        settings, every = bench.settings, len(bench.pool)
        self.amounts = [*sorted({n for n in settings.sweep if n < every}), every]
        self._key = state_file(out, replace(settings, sweep=()), bench.encoder, bench.texts).name

    def run(self) -> bool:
        """Say whether this process is the one to report. `accelerate launch` starts several."""
        processes = PartialState(cpu=device() == "cpu", timeout=timedelta(days=1))
        groups = [(method, task, None) for task in self.tasks for method in Method]
        sweep = [(m, self.tasks[0], n) for n in self.amounts[:-1] for m in SEMI_SUPERVISED]
        every = [trial for group in (*groups, *sweep) for trial in self._trials(*group)]
        mine = every[processes.process_index :: processes.num_processes]
        trials = [trial for trial in mine if not self._file(trial).exists()]
        seconds: dict[Method, float] = {}
        for index, trial in enumerate(trials):
            task, known = trial.task, len(seconds) == len({t.method for t in trials})
            minutes = sum(seconds.get(later.method, 0) for later in trials[index:]) / 60
            say(
                f"Trial {index + 1} of {len(trials)}: {trial.method}, {task.aspect}"
                f"{', shuffled' * task.shuffled}{f'. About {minutes:.0f} min left.' * known}"
            )
            start = time.monotonic()
            self._margins(trial)
            seconds[trial.method] = time.monotonic() - start
        processes.wait_for_everyone()
        return bool(processes.is_main_process)

    def measure(
        self,
        metric: str,
        method: Method,
        tasks: Sequence[Task],
        best_on_test: bool = False,
        amount: int | None = None,
    ) -> Values:
        """Give the mean over the tasks for which the metric is defined."""
        found = []
        for task in tasks:
            margins = [self._margins(trial) for trial in self._trials(method, task, amount)]
            found.append(METRICS[metric](answers(task, margins, best_on_test)))
        mean: Values = np.ma.masked_invalid(found).mean(axis=0).filled(np.nan)
        return mean

    def with_labels(self, shuffled: bool) -> list[Task]:
        return [task for task in self.tasks if task.shuffled == shuffled]

    def _trials(self, method: Method, task: Task, amount: int | None) -> list[Trial]:
        amount = self.amounts[-1] if amount is None else amount
        return [Trial(method, task, f, amount * (method in SEMI_SUPERVISED)) for f in task.folds]

    def _file(self, trial: Trial) -> Path:
        rows = (trial.task.labels, trial.fold.train, trial.fold.held_out)
        shape = (trial.method, trial.unlabelled, *(array.tolist() for array in rows))
        return state_file(self._out, self._key, shape)

    def _margins(self, trial: Trial) -> Margins:
        return cached_array(self._file(trial), partial(self.bench.margins, trial))
