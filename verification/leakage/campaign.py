"""The experiments, and what each must show."""

from collections.abc import Sequence
from pathlib import Path

import click

from paircore.benchmarks.drawing import require_plottable
from verification.bls_jobs import HARDENED, PLAIN
from verification.campaigns import SEED, THREADS, Report, chosen
from verification.leakage.plot import plot
from verification.leakage.result import Result
from verification.leakage.traces import COLUMNS, Experiment, Scope
from verification.leakage.ttest import Welch, threshold

EXPERIMENTS = {
    f"{PLAIN}/fixed-message": Experiment(PLAIN, 1000, leaks=True),
    f"{PLAIN}/random-messages": Experiment(PLAIN, 1000, leaks=True, random_points=True),
    f"{HARDENED}/fixed-message": Experiment(HARDENED, 20_000, leaks=False),
    f"{HARDENED}/random-messages": Experiment(HARDENED, 20_000, leaks=False, random_points=True),
    f"{HARDENED}/reused-shares": Experiment(HARDENED, 1000, leaks=True, reuses_shares=True),
}
_SMALLEST_BATCH, _LARGEST_BATCH = 32, 256  # fewer traces can part by chance


def run(experiment: Experiment, count: int, seed: int, threads: int = 1) -> Result:
    """Batches double in size, and the test is read after each."""
    scope, test, first, taken = Scope(experiment, seed), Welch(), None, 0
    while True:
        batch = min(max(taken, _SMALLEST_BATCH), _LARGEST_BATCH, count - taken)
        test.add(*scope.take(batch, threads))
        taken += batch
        scores, limit = test.scores(), threshold(scope.judged * len(COLUMNS), min(test.sizes))
        if first is None and scores[: scope.judged].max() > limit:
            first = taken
        if taken == count:
            return Result(count, scores, scope.judged, limit, first)


def assess(
    picture: Path,
    patterns: Sequence[str] = (),
    seed: int = SEED,
    scale: float = 1,
    threads: int = THREADS,
) -> Report:
    require_plottable(picture)
    report, results = Report({"seed": seed}), {}
    for name in chosen(EXPERIMENTS, patterns):
        experiment = EXPERIMENTS[name]
        count = max(round(experiment.traces * scale), _SMALLEST_BATCH)
        results[name] = result = run(experiment, count, seed, threads)
        click.echo(f"{name}: {result}")
        report.values |= {f"{name} {key}": value for key, value in result.values().items()}
        if result.leaks != experiment.leaks:
            found = "leaks" if result.leaks else "must leak, and the test did not see it"
            report.failures.append(f"{name} {found}")
    plot(results, picture)
    click.echo(f"drew {picture}")
    return report
