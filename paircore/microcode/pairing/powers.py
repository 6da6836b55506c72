"""Public powers of elements of the cyclotomic subgroup."""

from itertools import pairwise

from paircore.compiler.trace import Ref, constant, invert, local, subroutine, the_curve
from paircore.microcode.costs import CPU_COSTS, PRODUCT
from paircore.microcode.design import the_design
from paircore.microcode.digits import rising_runs, runs
from paircore.microcode.field.compressed import compress, decompress, square_compressed, suspend
from paircore.microcode.field.gt import cyclotomic_square, gt_conjugate, gt_copy, gt_multiply
from paircore.microcode.field.tower import gt_load
from paircore.microcode.pairing.power_plans import Chain, Steps, Windows, cheapest_plan
from paircore.microcode.pairing.storage import room_for_powers

_UNROLL = 4  # on the core, squarings in a row overlap only within one routine
_COMMON = 6  # runs that end in as many squarings, for those to be worth a routine of their own


def power(out: Ref, base: Ref, exponent: int) -> None:
    """`base` is left as it was, and must not be `out`."""
    plan = _plan(abs(exponent))
    sign = _by_chain(out, base, plan) if isinstance(plan, Chain) else _by_windows(out, base, plan)
    if sign * exponent < 0:
        gt_conjugate(out)


@subroutine
def seed_power(out: Ref, base: Ref) -> None:
    power(out, base, the_curve().seed)


def compresses() -> bool:
    squaring = the_design().squaring
    return squaring == "compressed" if squaring else _compression_pays()


def _compression_pays() -> bool:
    design = the_design()
    plan = cheapest_plan(abs(design.curve.seed), room_for_powers(design), design.costs)
    return isinstance(plan, Chain)


def _plan(exponent: int) -> Windows | Chain:
    design = the_design()
    if compresses():
        # Where it was asked for and does not pay, the design's own costs would never compress.
        costs = design.costs if _compression_pays() else CPU_COSTS
        return cheapest_plan(exponent, room_for_powers(design), costs)
    # A table entry costs a product, a square and six registers.
    narrow, wide = Windows(exponent, 2), Windows(exponent, 3)
    return wide if sum(map(bool, wide.digits)) + 2 < sum(map(bool, narrow.digits)) else narrow


@subroutine
def _tripled_square(f: Ref, *, count: int) -> None:
    value = gt_load(f)
    for _ in range(count):
        value = value.cyclotomic_square(tripled=True)
    f.store(value)


@subroutine
def _triple(out: Ref, a: Ref) -> None:
    out.store(3 * word for word in a.load())


@subroutine
def _third(f: Ref) -> None:
    third = the_curve().field(3).inverse()
    f.store(word * third for word in f.load())


def _odd_powers(base: Ref, count: int, scratch: Ref) -> list[Ref]:
    table = [base, *(local("cube", base.words) for _ in range(count))]
    if count:
        square = table[1] if count == 1 else scratch
        cyclotomic_square(square, base)
        for lower, higher in pairwise(table):
            gt_multiply(higher, square, lower)
    return table


def _by_windows(out: Ref, base: Ref, plan: Windows) -> int:
    """Returns -1 if `out` is the inverse of the power, and else 1."""
    digits, table = plan.digits, _odd_powers(base, plan.variables, out)
    port_bound = the_design().costs.access >= PRODUCT / 2  # then overlapping gains little
    unroll = 1 if compresses() or port_bound or the_curve().degree > 12 else _UNROLL
    rests = [squarings % unroll for squarings, _ in runs(digits)]
    _triple(out, table[digits[0] // 2])
    sign = 1  # conjugating the running power costs less than keeping inverses in the table
    for squarings, digit in runs(digits):
        _tripled_square.times(squarings // unroll)(out, count=unroll)
        rest = squarings % unroll
        count = rest if rest and rests.count(rest) >= _COMMON else 1
        _tripled_square.times(rest // count)(out, count=count)
        if digit * sign < 0:
            gt_conjugate(out)
            sign = -sign
        if digit:
            gt_multiply(out, out, table[abs(digit) // 2])
    _third(out)
    return sign


def _by_chain(out: Ref, base: Ref, plan: Chain) -> int:
    """Returns a sign, as `_by_windows` does."""
    variables = [local("kept", base.words) for _ in range(plan.variables)]
    kept, running = variables[-len(plan.compressed) :], variables[-1]
    sign = _climb(out, 0, base, running, plan.low)
    if any(squarings for squarings, _ in plan.low):
        base = running

    norms = local("norms", 1)
    norms[0] = constant(1)
    compress(running, base)
    for variable, (squarings, _) in zip(kept, plan.compressed, strict=True):
        square_compressed.times(squarings)(running)
        suspend(variable, running, norms)
    invert(norms)
    for variable in reversed(kept):
        decompress(variable, norms)

    for variable, (_, digit) in zip(kept[:-1], plan.compressed, strict=False):
        sign = _gather(out, sign, variable, digit)
    if plan.factor > 1:
        # The highest digit is 1, so this leaves no sign behind.
        _climb(variables[0], 0, running, running, rising_runs(plan.factor))
        running = variables[0]
    return _climb(out, sign, running, running, plan.high)


def _climb(out: Ref, sign: int, base: Ref, running: Ref, steps: Steps) -> int:
    """Squares `base` into `running`, and gathers each step's power into `out`."""
    for squarings, digit in steps:
        if squarings:
            cyclotomic_square(running, base)
            cyclotomic_square.times(squarings - 1)(running, running)
            base = running
        sign = _gather(out, sign, base, digit)
    return sign


def _gather(out: Ref, sign: int, factor: Ref, digit: int) -> int:
    """Multiplies out^sign by factor^digit, and returns the new sign. 0 says that `out` is unset."""
    if sign == -digit:
        gt_conjugate(out)
    if sign:
        gt_multiply(out, out, factor)
    else:
        gt_copy(out, factor)
    return digit
