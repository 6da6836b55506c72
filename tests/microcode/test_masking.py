"""Shares, blinding and random coordinates: what differs from run to run, and what must not."""

from dataclasses import replace
from itertools import product, repeat
from random import Random

import pytest

from paircore.compiler import ir
from paircore.compiler.interpret import Interpreter
from paircore.jobs.session import Session
from paircore.jobs.task import from_words
from paircore.microcode.groups import G2
from paircore.microcode.groups.recoding import all_combs
from tests.support.hardened import CURVE, SECRET, SECRET_JOBS, core, signing
from tests.support.interpreted import Interpreted, traced

DESIGN = core().design
COMBS = pytest.mark.parametrize("comb", all_combs(DESIGN), ids=str)


def walked(comb, flags):
    """The multiple that a walk over these flags reaches."""
    total, rest, r = 0, iter(flags), comb.lattice.r
    for _ in range(len(flags) // comb.step_flags):
        total <<= comb.doublings
        for start in comb.passes:
            *index, adds = (next(rest) for _ in range(comb.images * comb.ranks))
            teeth = product(range(comb.ranks), range(comb.images))
            entry = sum(
                (-1) ** bit
                * 2 ** (rank * comb.spacing)
                * pow(comb.lattice.eigenvalue, start + n, r)
                for bit, (rank, n) in zip([0, *index], teeth, strict=True)
            )
            total += entry if adds else -entry
    return total % r


def halves(comb, k, rng):
    flags = comb.shared_flags(k, rng)
    return flags[: len(flags) // 2], flags[len(flags) // 2 :]


@COMBS
def test_the_shares_add_up_to_the_scalar_and_are_new_each_time(comb):
    rng, seen = Random(1), set()
    for k in (0, 0, 1, CURVE.r - 1, SECRET, SECRET):
        shares = [walked(comb, half) for half in halves(comb, k, rng)]
        assert sum(shares) % CURVE.r == k
        seen.update(shares)
    assert len(seen) == 12


@COMBS
def test_one_share_is_never_recoded_twice_alike(comb):
    class SameShare(Random):
        def randrange(self, _):
            return 5

    rng = SameShare(1)
    for one, other in zip(halves(comb, SECRET, rng), halves(comb, SECRET, rng), strict=True):
        assert walked(comb, one) == walked(comb, other)
        blind = comb.blinding_steps * comb.step_flags
        assert one[:blind] != other[:blind] and one[blind:] != other[blind:]


class Watched(Interpreter):
    """Notes the operands of each product in some routines, and in what those call."""

    def __init__(self, design, task, routines, entropy):
        def inputs():
            words = iter(task.words)
            while True:
                size = 1 if self.is_flag[-1] else Interpreted(design).integer_words
                yield from from_words([next(words) for _ in range(size)], size)

        draws = map(Random(entropy).randrange, repeat(CURVE.p))
        super().__init__(traced(task.source, design), inputs(), task.items, task.options, draws)
        self.watched, self.depth, self.operands = routines, 0, []

    def _call(self, call, caller):
        self.depth += (inside := call.routine.startswith(self.watched))
        super()._call(call, caller)
        self.depth -= inside

    def _operation(self, operation, values, frame):
        if self.depth and isinstance(operation, ir.Product):
            self.operands.append((values[operation.a], values[operation.b]))
        return super()._operation(operation, values, frame)


def repeated_share(design, make, routines):
    """Of the products, those whose operands stay the same when only the entropy changes."""
    task = Session(Interpreted(design)).task(make(design))
    first, second = runs = [Watched(design, task, routines, entropy) for entropy in (1, 2)]
    assert first.run(task.entry) == second.run(task.entry)
    pairs = list(zip(*(run.operands for run in runs), strict=True))
    assert len(pairs) > 100
    zeros = (CURVE.field(0),) * 2  # as a walk leaves infinity
    return sum(a == b != zeros for a, b in pairs) / sum(a != zeros for a, _ in pairs)


@pytest.mark.parametrize("name", ["multiply-g1", "multiply-g2", "comb-g1"])
def test_a_secret_scalar_meets_other_coordinates_in_every_run(name):
    """A stored table is affine, so products of its entries alone repeat."""
    most = 0.2 if name.startswith("comb") else 0
    assert repeated_share(DESIGN, SECRET_JOBS[name], ("step_g", "fill_table")) <= most
    assert repeated_share(replace(DESIGN, hardened=False), SECRET_JOBS[name], ("step_g",)) == 1


def test_signing_does_too():
    assert repeated_share(DESIGN, lambda design: signing(design, G2), ("multiply_g2",)) == 0


@pytest.mark.parametrize("name", ["pairing", "lines", "mixed", "precompute"])
def test_a_miller_loop_multiplies_other_numbers_in_every_run(name):
    loops = ("loop", "apply_", "send_step")
    assert repeated_share(DESIGN, SECRET_JOBS[name], loops) == 0
    assert repeated_share(replace(DESIGN, hardened=False), SECRET_JOBS[name], loops) == 1
