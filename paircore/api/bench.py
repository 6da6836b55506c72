"""One table of our cores, our CPU builds, other libraries and the papers."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from paircore.benchmarks.measuring import measured
from paircore.benchmarks.rows import BenchResult
from paircore.benchmarks.selection import Selection
from paircore.errors import InputError

_Name = TypeVar("_Name", bound=str | Path)


def bench(
    *,
    curve: str | Path | Sequence[str | Path] | None = None,
    operations: Sequence[str] = (),
    systems: Sequence[str] = (),
    on: str | Sequence[str] | None = None,
    profiles: Sequence[str | Path] = (),
    kernels: Sequence[str] = (),
    multiplier: str | None = None,
    gt_power: str | None = None,
    rounds: int | None = None,
) -> BenchResult:
    """Measures whatever the filters leave; docs/benchmarks.md gives them and the method.

    A system whose tools are missing is listed in `skipped`, unless a filter names it.
    """
    if rounds is not None and rounds < 1:
        raise InputError("rounds must be at least 1")
    selection = Selection(
        _listed(curve),
        [name.lower() for name in _listed(operations)],
        [name.lower() for name in _listed(systems)],
        _listed(on),
        _listed(profiles),
        _listed(kernels),
        multiplier,
        gt_power,
    )
    return measured(selection, rounds)


def _listed(names: _Name | Sequence[_Name] | None) -> list[_Name]:
    if isinstance(names, str | Path):
        return [names]
    return list(dict.fromkeys(names or ()))
