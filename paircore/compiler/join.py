"""Several traced programs as one, with one copy of each routine that they share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from paircore.compiler import ir


def joined(programs: Sequence[ir.Program], entries: Sequence[str]) -> ir.Program:
    """Keeps only what `entries` reach. A routine that is only a namesake gets a prime."""
    routines: dict[str, ir.Routine] = {}
    for program in programs:
        names: dict[str, str] = {}
        for own in program.routines:
            body = (
                replace(s, routine=names[s.routine]) if isinstance(s, ir.Call) else s
                for s in own.body
            )
            usurps = own.name in entries and own.name not in program.entries
            routine = replace(own, name=own.name + "'" * usurps, body=tuple(body))
            while routines.setdefault(routine.name, routine) != routine:
                routine = replace(routine, name=f"{routine.name}'")
            names[own.name] = routine.name
    reached = set(entries)
    for name, routine in reversed(routines.items()):
        if name in reached:
            reached.update(call.routine for call in routine.calls)
    kept = tuple(routine for name, routine in routines.items() if name in reached)
    return ir.Program(programs[0].curve, kept, tuple(entries))
