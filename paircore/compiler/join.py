"""Several traced programs as one, with one copy of each routine that they share."""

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
    return ir.Program(programs[0].curve, reached([*routines.values()], entries), tuple(entries))


def reached(routines: Sequence[ir.Routine], entries: Sequence[str]) -> tuple[ir.Routine, ...]:
    """Each of `routines` stands after those that it calls."""
    names = set(entries)
    for routine in reversed(routines):
        if routine.name in names:
            names.update(call.routine for call in routine.calls)
    return tuple(routine for routine in routines if routine.name in names)
