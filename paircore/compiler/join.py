"""Several traced programs as one, with one copy of each routine that they share."""

from __future__ import annotations

from collections.abc import Sequence

from paircore.compiler import ir
from paircore.errors import SourceError


def joined(programs: Sequence[ir.Program], entries: Sequence[str]) -> ir.Program:
    """Keeps only what `entries` reach."""
    routines: dict[str, ir.Routine] = {}
    for routine in (routine for program in programs for routine in program.routines):
        if routines.setdefault(routine.name, routine) != routine:
            raise SourceError(f"two routines are named {routine.name}")
    reached = set(entries)
    for name, routine in reversed(routines.items()):
        if name in reached:
            reached.update(call.routine for call in routine.calls)
    kept = tuple(routine for name, routine in routines.items() if name in reached)
    return ir.Program(programs[0].curve, kept, tuple(entries))
