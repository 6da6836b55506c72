"""Zero-delay Verilog models of library cells, for gate-level simulation in Verilator."""

from collections.abc import Iterable

from paircore.synthesis import boolean
from paircore.synthesis.liberty import Cell, Group
from paircore.synthesis.sram import bus_width, input_buses


def cell_models(cells: Iterable[Cell]) -> str:
    """Models of gates, flip-flops, latches, plain clock gates and SRAM macros."""
    return "".join(map(_module, sorted(set(cells), key=lambda cell: cell.name)))


def _module(cell: Cell) -> str:
    def port(direction: str, bus: str) -> str:
        width = bus_width(cell, bus)
        return f"{direction} logic {f'[{width - 1}:0] ' if width > 1 else ''}{bus}"

    outputs = dict.fromkeys(pin.partition("[")[0] for pin in cell.outputs)
    ports = [port("input", bus) for bus in input_buses(cell)]
    ports += [port("output", bus) for bus in outputs]
    if "A_DOUT" in outputs:
        body = _macro(cell)
    elif "clock_gating_integrated_cell" in cell.source.attributes:
        body = _clock_gate(cell)
    else:
        body = [line for state in cell.source.each("ff", "latch") for line in _state(state)]
        body += [f"assign {pin} = {boolean.verilog(f)};" for pin, f in cell.outputs.items() if f]
    return "\n  ".join([f"module {cell.name} ({', '.join(ports)});", *body]) + "\nendmodule\n"


def _state(state: Group) -> list[str]:
    stored, inverse = state.arguments
    signals = {
        key: boolean.verilog(boolean.parse(text))
        for key, text in state.attributes.items()
        if key in ("clocked_on", "next_state", "enable", "data_in", "clear", "preset")
    }
    forced = {
        signals[key]: value for value, key in enumerate(("clear", "preset")) if key in signals
    }
    first = "".join(f"if ({when}) {stored} <= 1'b{value}; else " for when, value in forced.items())
    if state.kind == "ff":
        edges = " or ".join(
            f"negedge {signal[2:-1]}" if signal.startswith("(~") else f"posedge {signal}"
            for signal in (signals["clocked_on"], *forced)
        )
        process = f"always @({edges}) {first}{stored} <= {signals['next_state']};"
    else:
        update = f"if ({signals['enable']}) {stored} = {signals['data_in']};"
        process = f"always_latch {first.replace('<=', '=')}{update}"
    return [f"logic {stored}, {inverse};", f"assign {inverse} = ~{stored};", process]


def _clock_gate(cell: Cell) -> list[str]:
    # Blocking assignments: the gated edge then comes before any register has changed.
    clock = cell.pin_marked("clock_gate_clock_pin")
    enable = " | ".join(pin for pin in cell.inputs if pin != clock)
    return [
        "logic enabled;",
        f"always_latch if (!{clock}) enabled = {enable};",
        f"assign {cell.output} = {clock} & enabled;",
    ]


def _macro(cell: Cell) -> list[str]:
    """The self-test ports are left out. The output holds until the next read."""
    width, depth = bus_width(cell, "A_DIN"), 1 << bus_width(cell, "A_ADDR")
    lines = ["/* verilator lint_off MULTIDRIVEN */", f"logic [{width - 1}:0] words[{depth}];"]
    for port in "AB" if "B_CLK" in cell.inputs else "A":
        word, data, mask = f"words[{port}_ADDR]", f"{port}_DIN", f"{port}_BM"
        if bus_width(cell, mask):
            data = f"{data} & {mask} | {word} & ~{mask}"
        lines += [
            f"always @(posedge {port}_CLK) if ({port}_MEN) begin",
            f"  if ({port}_WEN) {word} <= {data};",
            f"  if ({port}_REN) {port}_DOUT <= {port}_WEN ? {data} : {word};",
            "end",
        ]
    return lines
