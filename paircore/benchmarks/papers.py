"""The published figures, as rows."""

from collections.abc import Iterator

from paircore.benchmarks.published import (
    ARANHA_COUNTS,
    ARANHA_ESTIMATES,
    ASICS,
    BEUCHAT_COUNTS,
    BEUCHAT_CURVE,
    FAN_CURVE,
    SOFTWARE,
    Software,
)
from paircore.benchmarks.rows import BenchRow, CountRow, ProductRow
from paircore.benchmarks.workloads import WORKLOADS

PUBLISHED = "published"
_ARANHA = "Aranha et al."
AUTHORS = (*dict.fromkeys([x.system for x in ASICS] + [x.system for x in SOFTWARE]), _ARANHA)


def published_rows(curve: str) -> Iterator[BenchRow]:
    """Kammler et al. used another curve, but Fan et al. compare with them, and so do we."""
    for design in ASICS:
        if curve in (design.curve, FAN_CURVE):
            yield BenchRow(
                *(design.curve, design.pairing, design.system, PUBLISHED),
                cycles=design.cycles,
                microseconds=round(1000 * design.milliseconds),
                pairs=1,
                gt_power="exact",
                kge=design.kge,
                mhz=design.mhz,
            )
    for paper in SOFTWARE:
        if paper.curve == curve:
            yield from _software_rows(paper)
    for name, speedup in ARANHA_ESTIMATES.get(curve, {}).items():
        yield BenchRow(curve, name, _ARANHA, PUBLISHED, pairs=1, speedup_kss18=speedup)


def _software_rows(paper: Software) -> Iterator[BenchRow]:
    """The papers give figures for one pairing, and the rows for the whole job."""
    for name, cycles in paper.in_cycles().items():
        workload = WORKLOADS[name]
        times = workload.pairs or 1
        yield BenchRow(
            *(paper.curve, name, paper.system, PUBLISHED),
            cycles=cycles * times,
            microseconds=round(cycles * times / paper.mhz, 4),
            pairs=workload.pairs,
            gt_power=workload.power(paper.gt_power),
            mhz=paper.mhz,
            derived=("cycles" if paper.microseconds else "us") + f", x{times}" * (times > 1),
        )


def published_counts(curve: str) -> list[CountRow]:
    counts = BEUCHAT_COUNTS if curve == BEUCHAT_CURVE else {}
    return [CountRow(curve, name, "Beuchat et al.", PUBLISHED, *n) for name, n in counts.items()]


def published_products(curve: str) -> ProductRow:
    loop, power, inversions = ARANHA_COUNTS[curve]
    return ProductRow(curve, _ARANHA, PUBLISHED, loop, power, loop + power, inversions)
