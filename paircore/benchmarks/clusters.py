"""The operations of Tables 8 and 10 in Aranha et al.: one pairing on several cores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from paircore.benchmarks import samples
from paircore.benchmarks.published import ARANHA_BASE, on_cores
from paircore.benchmarks.rows import BenchRow
from paircore.benchmarks.workload import Workload
from paircore.jobs.pairings import pairing_layout
from paircore.jobs.task import Target, Task
from paircore.microcode.design import CORES
from paircore.microcode.programs.pairings import BETA_WEIL, PAIRINGS

BATCH = "batch-of-64"
_BATCH_PAIRS = 64


def _workload(name: str, pairing: str, count: int, cores: int) -> Workload:
    def tasks(target: Target) -> list[Task]:
        layout = pairing_layout(target.design, pairing, each=count > 1)
        return samples.pair_tasks(target, layout, samples.pairs(target.design.curve, 1) * count)

    return Workload(
        on_cores(name, cores),
        tasks,
        pairs=count,
        has_power=pairing != BETA_WEIL,
        any_degree=True,
        cores=cores,
    )


CLUSTERS = [
    *(_workload("pairing", PAIRINGS[0], 1, cores) for cores in CORES[1:]),
    *(_workload(BETA_WEIL, BETA_WEIL, 1, cores) for cores in CORES),
    *(_workload(BATCH, PAIRINGS[0], _BATCH_PAIRS, n) for n in CORES),
]


def with_speedups(rows: Sequence[BenchRow]) -> Iterator[BenchRow]:
    """Against one core of the same system: on the row's own curve, and on the paper's base."""
    costs = {(r.curve, r.system, r.operation): r.cycles or r.microseconds for r in rows}
    names = {workload.name for workload in CLUSTERS}
    compared = {(row.curve, row.system) for row in rows if row.operation in names}
    for row in rows:
        own = row.cycles or row.microseconds
        is_compared = (row.curve, row.system) in compared and row.operation in (*names, "pairing")
        if not own or not is_compared:
            yield row
            continue
        serial = BATCH if row.operation.startswith(BATCH) else "pairing"
        here, base = (costs.get((curve, row.system, serial)) for curve in (row.curve, ARANHA_BASE))
        yield replace(
            row, speedup=here and round(here / own, 2), speedup_kss18=base and round(base / own, 2)
        )
