"""The bounds that paircore/machine derives, as a package for the harnesses."""

from paircore.machine import Machine
from paircore.machine.bits import Bounds, scaled, signed_bits
from paircore.machine.hmm import Hmm
from paircore.machine.isa import IO_WORD_BITS, MAX_GAIN
from paircore.machine.number_formats import PolynomialFormat

_HEADROOM_BITS = 8
_FUNCTIONS = """
  typedef logic signed [2*$bits(exact_t)-1:0] total_t;
  function automatic logic bounded(exact_t value, exact_t bound);
    return -bound <= value && value <= bound;
  endfunction
  function automatic logic fits(exact_t bound, int bits);
    return bound < exact_t'(1) << (bits - 1);
  endfunction
  function automatic total_t scaled(exact_t bound, exact_t weight);
    return total_t'(bound) * total_t'(weight < 0 ? -weight : weight);
  endfunction
"""


def bounds_package(machine: Machine, **more: Bounds) -> str:
    arithmetic = machine.arithmetic
    x, y = arithmetic.x_bounds, arithmetic.y_bounds
    tables = more | {
        "Stored": arithmetic.stored_bounds,
        "Sum": arithmetic.sum_bounds,
        "Loose": arithmetic.loose_bounds,
        "X": x,
        "Y": y,
        "Product": arithmetic.product_bounds(x, y),
    }
    horner_bits = arithmetic.coefficient_bits + IO_WORD_BITS
    bits = max(horner_bits, *(signed_bits(max(t)) for t in tables.values())) + _HEADROOM_BITS
    # A lone coefficient is never multiplied by a base.
    base = arithmetic.radix if isinstance(arithmetic, PolynomialFormat) else 0
    lines = [
        f"localparam int MaxGain = {MAX_GAIN};",
        f"typedef logic signed [{bits - 1}:0] exact_t;",
        f"localparam exact_t Base = {bits}'sh{base:x};",
    ]
    for name, bounds in tables.items():
        listed = ", ".join(f"{bits}'sh{bound:x}" for bound in bounds)
        lines.append(f"localparam exact_t {name}Bound[{len(bounds)}] = '{{{listed}}};")
    body = "".join(f"  {line}\n" for line in lines)
    return f"package bounds_pkg;\n{body}{_FUNCTIONS}endpackage\n"


def stage_bounds(hmm: Hmm) -> dict[str, Bounds]:
    """Within the multiplier. A table has one part or phase after another."""
    reducer = hmm.reducer
    inputs = reducer.input_bounds(hmm.part_bounds)
    columns = list(reducer.columns.bounds(inputs))
    tables = {
        "Part": sum(hmm.part_bounds, ()),
        "Input": sum(inputs, ()),
        "Column": sum(columns, ()),
    }
    if hmm.divides_by_shifts:
        return tables
    return tables | {
        "Dividend": (reducer.barrett.largest,),
        "Quotient": tuple(map(reducer.barrett.quotient_bound, scaled(columns[-1], 2))),
        "Rest": (reducer.barrett.rest_bound,),
    }


def estimate_bounds(hmm: Hmm) -> dict[str, Bounds]:
    """The normaliser's quotient, the carry into each coefficient, and what its estimate leaves."""
    *low, top = hmm.loose_bounds
    left = [hmm.carry.remainder_bound(bound, hmm.radix) for bound in low]
    return {
        "Fold": (hmm.fold.quotient_bound(top),),
        "Carry": (0, *map(hmm.carry.quotient_bound, low)),
        "Left": (*left, hmm.fold.remainder_bound(top, hmm.modulus_digits[-1])),
    }
