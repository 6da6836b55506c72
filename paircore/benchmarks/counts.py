"""Counts the field operations of a traced program, before any back end has seen it."""

from collections import Counter
from collections.abc import Iterator

from paircore.benchmarks.rows import CountRow, ProductRow
from paircore.compiler import ir
from paircore.cpu.lower import live_operations
from paircore.curves import Curve
from paircore.jobs.pairings import power_options
from paircore.machine.isa import Repeat
from paircore.microcode.design import Design
from paircore.microcode.options import Option
from paircore.microcode.programs.operations import halves_program
from paircore.targets.choice import configure
from paircore.targets.cpu import STORAGE_WORDS

_KINDS = ("products", "squares", "additions", "inversions", "by_xi", "fp_products")
_LANE_MOVES = (ir.LOWER_LANE, ir.UPPER_LANE, (0, 0, 1, 0))


def count_halves(curve: Curve, gt_power: str) -> list[CountRow]:
    """The Miller loop, the final exponentiation and their sum, with the core's algorithms."""
    program = halves_program(Design.of(configure(curve)))
    options = sum(1 << bit for bit in [Option.NO_VALIDATE, *power_options(gt_power)])
    totals = {entry: _one_run(program, entry, options) for entry in program.entries}
    totals["pairing"] = sum(totals.values(), Counter[str]())
    return [
        CountRow(curve.name, name, "paircore", "traced", *(total[kind] for kind in _KINDS))
        for name, total in totals.items()
    ]


def count_products(curve: Curve) -> ProductRow:
    """Under the options that need fewest: the `peer` power, by compressed squarings."""
    program = halves_program(Design(curve, STORAGE_WORDS, squaring="compressed"))
    options = 1 << Option.NO_VALIDATE | 1 << Option.PEER_POWER
    totals = [_one_run(program, entry, options) for entry in program.entries]
    loop, power = (3 * n["products"] + 2 * n["squares"] + n["fp_products"] for n in totals)
    inversions = sum(total["inversions"] for total in totals)
    return ProductRow(curve.name, "paircore", "traced", loop, power, loop + power, inversions)


def _one_run(program: ir.Program, entry: str, options: int) -> Counter[str]:
    """Of the routine that the entry point repeats."""
    totals: dict[str, Counter[str]] = {}
    for routine in program.routines:
        total = totals[routine.name] = Counter()
        for statement in routine.body:
            match statement:
                case ir.Block():
                    total.update(_operations(statement, program.curve))
                case ir.Invert():
                    total["inversions"] += 1
                case ir.Call() if routine.name != entry or statement.repeat is Repeat.WHILE:
                    runs = statement.runs(1, options)
                    total.update({kind: runs * n for kind, n in totals[statement.routine].items()})
    return totals[entry]


def _operations(block: ir.Block, curve: Curve) -> Iterator[str]:
    """Those whose results are used. A small multiple or a conjugate is one addition."""
    re, im = curve.field(*curve.xi).centred()
    xi = (re, curve.beta * im, im, re)
    for operation in live_operations(block).values():
        match operation:
            case ir.Linear(terms) if terms[0][0] not in _LANE_MOVES:
                yield "by_xi" if terms[0][0] == xi else "additions"
            case ir.Product(ir.Shape.FP2, a, b):
                yield "squares" if a == b else "products"
            case ir.Product(shape):
                yield from ["fp_products"] * (2 if shape is ir.Shape.SCALE else 1)
