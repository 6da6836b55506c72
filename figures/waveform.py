"""python -m figures.waveform: draws one instruction's life, from a simulation of the RTL."""

import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paircore.compiler.image import Image
from paircore.machine import Machine
from paircore.machine.isa import Instruction, Opcode, Operand, Term
from paircore.targets.choice import configure
from paircore.toolchain.sources import write_rtl
from paircore.toolchain.tools import SOURCE_ROOT, Tool, find_tool

DRAWING = SOURCE_ROOT / "docs/diagrams/instruction.svg"
MACHINE = configure("bn258", profile="fast")
_R0, _R1, _R2, _R3 = (Operand(offset=n) for n in range(4))
PROGRAM = (
    Instruction(Opcode.MUL, dst=_R2, a=_R0, b=_R1),
    Instruction(Opcode.ADD, dst=_R3, a=_R2, term_a=Term(2)),
    Instruction(Opcode.HALT),
)


class Event(NamedTuple):
    """A row's signal is active, with this value, from `cycle` on."""

    row: str
    cycle: int
    cycles: int
    value: int


def _mnemonic(opcode: int) -> str:
    return Opcode(opcode).name.lower()


_ROWS: dict[str, tuple[str, Callable[[int], str]]] = {
    "fetch": ("fetch from address", str),
    "instruction": ("instruction", _mnemonic),
    "read": ("register read", "r{}".format),
    "issue": ("issue", _mnemonic),
    "operand": ("operand arrives", "ab".__getitem__),
    "round": ("round starts", str),
    "multiply": ("half product starts", ("lo", "mid", "hi").__getitem__),
    "result": ("lane reduced", {0b01: "c0", 0b10: "c1"}.__getitem__),
    "write": ("normalise", "r{}".format),
    "store": ("store in the RAM", "r{}".format),
}
_IN_ROUNDS = ("round", "multiply")
_ROUND_COLOURS = ("#ffe0a3", "#bfe5c4", "#e0cdf5")
_MUL_COLOUR, _OTHER_COLOUR, _INK = "#bcdcff", "#eceff2", "#1f2328"


def simulate(machine: Machine) -> list[Event]:
    """The values do not matter to the timing, so the registers stay as the wipe left them."""
    with tempfile.TemporaryDirectory() as name:
        folder, verilator = Path(name), find_tool("verilator")
        Image(tuple(map(machine.encoding.encode, PROGRAM)), (), (), ()).save(folder, machine)
        bench = Path(__file__).with_suffix(".sv")
        flags = ("--binary", "--top-module", bench.stem, "-Wno-fatal", "-MAKEFLAGS", "OPT_FAST=-O0")
        verilator.run(*flags, *write_rtl(machine, folder), bench, cwd=folder)
        built = Tool(bench.stem, (f"obj_dir/V{bench.stem}",), verilator.environment, "")
        printed = re.findall(r"^(\d+) (\w+) (\d+)$", built.run(cwd=folder), re.M)
    events = [Event(row, int(cycle), 1, int(value)) for cycle, row, value in printed]
    held = [event for event in events if event.row == "instruction"]
    for opcode in {event.value for event in held}:
        first, *rest = (event for event in held if event.value == opcode)
        events.append(first._replace(cycles=1 + len(rest)))
    return sorted(event for event in events if event not in held)


def drawn() -> list[Event]:
    """Each box of the drawing has its event as its id."""
    boxes = re.findall(r'id="([a-z]+)-(\d+)-(\d+)-(\d+)"', DRAWING.read_text("utf-8"))
    return sorted(Event(row, *map(int, numbers)) for row, *numbers in boxes)


def draw(events: Sequence[Event], machine: Machine) -> None:
    end = max(event.cycle + event.cycles for event in events)
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    axes = figure.subplots()
    edges = [half / 2 for half in range(2 * end + 1)]
    axes.step(edges, [-1.3 + 0.6 * (n % 2) for n in range(len(edges))], _INK, where="post", lw=0.8)
    for height, row in enumerate(_ROWS):
        axes.hlines(height, 0, end, color="0.55", lw=0.8, zorder=1)
        own = [event for event in events if event.row == row]
        for n, event in enumerate(own):
            _box(axes, event, height, _colour(row, n, len(own)))
    axes.set(xlim=(0, end), ylim=(len(_ROWS) - 0.4, -1.6))
    axes.set_yticks(range(-1, len(_ROWS)), ["clock", *(title for title, _ in _ROWS.values())])
    axes.set_xticks([cycle + 0.5 for cycle in range(end)], list(map(str, range(end))), size=9)
    axes.vlines(range(end + 1), -1.6, len(_ROWS), color="0.88", lw=0.6, zorder=0)
    axes.tick_params(length=0, labeltop=True)
    axes.spines[:].set_visible(False)
    axes.set_title(f"mul r2, r0, r1 and the add that waits for it, on {machine}", loc="left")
    axes.set_xlabel("Cycle, simulated on the RTL")
    with matplotlib.rc_context({"svg.hashsalt": "paircore"}):  # the same file each time
        figure.savefig(DRAWING, metadata={"Date": None}, facecolor="white")


def _colour(row: str, n: int, count: int) -> str:
    """Of the nth box in a row. The first boxes are the product's, which has two operands."""
    if row == "result":  # the first round has none of its own
        return _ROUND_COLOURS[1 + n]
    if row in _IN_ROUNDS:
        return _ROUND_COLOURS[n * len(_ROUND_COLOURS) // count]
    return _MUL_COLOUR if n < (2 if row in ("read", "operand") else 1) else _OTHER_COLOUR


def _box(axes: Axes, event: Event, height: int, colour: str) -> None:
    left, right, slope, half = event.cycle, event.cycle + event.cycles, 0.08, 0.34
    xs = (left, left + slope, right - slope, right, right - slope, left + slope)
    ys = [height + half * side for side in (0, 1, 1, 0, -1, -1)]
    axes.fill(xs, ys, fc=colour, ec=_INK, lw=0.7, zorder=2, gid="-".join(map(str, event)))
    label = _ROWS[event.row][1](event.value)
    axes.text((left + right) / 2, height, label, ha="center", va="center", size=9, color=_INK)


if __name__ == "__main__":
    draw(simulate(MACHINE), MACHINE)
