"""The bounds that paircore/machine derives, as a package for the harnesses."""

from paircore.machine import Machine
from paircore.machine.bits import Bounds, signed_bits
from paircore.machine.hmm import Hmm
from paircore.machine.isa import IO_WORD_BITS, MAX_GAIN
from paircore.machine.number_formats import PolynomialFormat

_HEADROOM_BITS = 8


def bounds_package(machine: Machine) -> str:
    arithmetic = machine.arithmetic
    x, y = arithmetic.x_bounds, arithmetic.y_bounds
    tables: dict[str, Bounds] = {
        "Stored": arithmetic.stored_bounds,
        "Sum": arithmetic.sum_bounds,
        "Loose": arithmetic.loose_bounds,
        "X": x,
        "Y": y,
        "Product": arithmetic.product_bounds(x, y),
    }
    if isinstance(arithmetic, Hmm):
        empty = (0,) * (arithmetic.coefficients + 1)
        tables["Column"] = sum(arithmetic._row_bounds(x, y), empty)  # then after each row in turn
    horner_bits = arithmetic.coefficient_bits + IO_WORD_BITS
    bits = max(horner_bits, *(signed_bits(max(t)) for t in tables.values())) + _HEADROOM_BITS
    lines = [
        f"localparam int MaxGain = {MAX_GAIN};",
        f"typedef logic signed [{bits - 1}:0] exact_t;",
        "function automatic logic bounded(exact_t value, exact_t bound);",
        "  return -bound <= value && value <= bound;",
        "endfunction",
    ]
    # The parts by which the converter multiplies. A lone coefficient is never multiplied.
    parts = (0, 0)
    if isinstance(arithmetic, PolynomialFormat):
        parts = 1 << arithmetic.radix_bits, arithmetic.radix_offset
    listed = ", ".join(f"{bits}'sh{part % (1 << bits):x}" for part in parts)
    lines.append(f"localparam exact_t RadixParts[2] = '{{{listed}}};")
    for name, bounds in tables.items():
        listed = ", ".join(f"{bits}'sh{bound:x}" for bound in bounds)
        lines.append(f"localparam exact_t {name}Bound[{len(bounds)}] = '{{{listed}}};")
    return "package bounds_pkg;\n" + "".join(f"  {line}\n" for line in lines) + "endpackage\n"
