"""Finds a job that a user's program accepts, so that its export has something to check."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count, product
from random import Random

from paircore.compiler import ir
from paircore.compiler.interpret import Interpreter, RefusedError
from paircore.compiler.rehearse import Rehearsal
from paircore.errors import InputError
from paircore.formats.elements import flattened
from paircore.formats.job import parse_job
from paircore.jobs.listed import ListedJob
from paircore.microcode.groups import G1

_ITEMS = 3
_OPTIONS = (0, 1 << G1.option)  # some built-in jobs must name a group
_MAX_OPERATIONS = 1 << 22  # for one item; more would keep a bench for minutes
_MAX_REPAIRS = 64


def sample_job(program: ir.Program, most_items: int = _ITEMS) -> ListedJob | None:
    """Of the first entry that yields one."""
    for entry, options, sets_flags in product(program.entries, _OPTIONS, (True, False)):
        rehearsal = Rehearsal(program, options)
        if rehearsal.operations(entry) > _MAX_OPERATIONS:
            continue
        with suppress(InputError):  # a program need not be able to run every job
            items = most_items - rehearsal.run(entry, most_items)[1]
            if (inputs := _accepted(program, entry, items, options, sets_flags)) is not None:
                job = {"entry": entry, "items": items, "options": options, "inputs": inputs}
                return ListedJob.checked(parse_job(job, "sample"), program)
    return None


def _accepted(
    program: ir.Program, entry: str, items: int, options: int, sets_flags: bool
) -> list[int] | None:
    """Starts from arbitrary numbers. At a refusal, the last few become a generator, or 0 or 1."""
    curve = program.curve

    def attempt(chosen: Mapping[int, int]) -> tuple[bool, list[int]]:
        taken: list[int] = []

        def inputs() -> Iterator[int]:
            for at in count():
                # A flag after a number may say infinity, which would leave little to check.
                if job.is_flag[at]:
                    taken.append(sets_flags and at > 0 and job.is_flag[at - 1] and at % 3 < 2)
                else:
                    taken.append(chosen.get(at, Random(at).randrange(curve.p)))
                yield taken[-1]

        job = Interpreter(program, inputs(), items, options)
        try:
            job.run(entry)
        except RefusedError:
            return False, taken
        return True, taken

    chosen: dict[int, int] = {}
    accepted, taken = attempt(chosen)
    for _ in range(_MAX_REPAIRS):
        if accepted:
            return taken
        numbers = [at for at, value in enumerate(taken) if not isinstance(value, bool)]
        for values in (flattened(curve.g1), flattened(curve.g2), (0,), (1,)):
            repaired = chosen | dict(zip(numbers[::-1], values[::-1], strict=False))
            accepted, further = attempt(repaired)
            if accepted or len(further) > len(taken):
                chosen, taken = repaired, further
                break
        else:
            break
    return None
