"""The experiment's report."""

from collections.abc import Iterator
from pathlib import Path

from training.gamma.experiment.methods import SEMI_SUPERVISED, Method
from training.gamma.experiment.metrics import METRICS
from training.gamma.experiment.plots import VIEWS, plot_methods, plot_sweep
from training.gamma.experiment.study import Study
from training.tables import REPORT_FILE, cell, table


def write_report(study: Study, out: Path) -> None:
    plot_methods(study, out / "methods.png")
    plot_sweep(study, out / "sweep.png")
    (out / REPORT_FILE).write_text("\n\n".join(_parts(study)) + "\n", encoding="utf-8")


def overview(study: Study, shuffled: bool = False, best_on_test: bool = False) -> str:
    tasks = study.with_labels(shuffled)
    rows = (
        [method, *(cell(study.measure(metric, method, tasks, best_on_test)) for metric in METRICS)]
        for method in Method
    )
    return table(["Mean over aspects", *METRICS], rows)


def _parts(study: Study) -> Iterator[str]:
    settings, tasks = study.bench.settings, study.with_labels(False)
    yield "# The Γ-Trans experiment"
    yield (
        f"{settings.folds}-fold cross-validation on ACL 2017, with {study.amounts[-1]} unlabelled "
        "papers. Brackets are 95% bootstrap intervals over papers. **Only the held-out figures "
        f"measure skill.** Best on test is the paper's way: of {settings.checkpoints} checkpoints, "
        "it keeps the one with the highest F1 on the test fold. With shuffled labels there is "
        "nothing to learn, so those figures show what that choice gives by luck."
    )
    yield f"`{settings}`"
    yield table(["Aspect", "Papers in each class"], ([t.aspect, str(t.class_size)] for t in tasks))
    yield "![Each method's F1 and AUC](methods.png)"
    for name, shuffled, best_on_test in VIEWS:
        yield from (f"## {name}", overview(study, shuffled, best_on_test))

    yield "## Held-out lead of Γ-Trans, on the same papers"
    ours = {metric: study.measure(metric, Method.GAMMA_TRANS, tasks) for metric in METRICS}
    leads = (
        [method, *(cell(ours[m] - study.measure(m, method, tasks)) for m in METRICS)]
        for method in Method
        if method is not Method.GAMMA_TRANS
    )
    yield table(["Over", *METRICS], leads)

    for metric in METRICS:
        rows = ([t.aspect, *(cell(study.measure(metric, m, [t])) for m in Method)] for t in tasks)
        yield from (f"## {metric} by aspect, held out", table(["Aspect", *Method], rows))

    yield from (f"## Unlabelled papers, for {tasks[0].aspect}", "![The sweep](sweep.png)")
    for metric in ("F1", "AUC"):
        sweep = (
            [
                str(n),
                *(cell(study.measure(metric, m, tasks[:1], amount=n)) for m in SEMI_SUPERVISED),
            ]
            for n in study.amounts
        )
        yield table([f"Held-out {metric} with", *SEMI_SUPERVISED], sweep)
