"""A toy Liberty file and a netlist evaluator, so that most synthesis tests need no PDK."""

import os
from pathlib import Path

import pytest

from paircore.errors import ToolError
from paircore.synthesis import boolean, pdk
from paircore.synthesis.library import Library
from paircore.synthesis.netlist import ONE, ZERO, Netlist
from paircore.toolchain.tools import find_tool

SPARSE = {"inv": (3, "!A"), "buf": (4, "A"), "nand": (4, "(A B)'"), "nor": (4, "!(A+B)")}
RICH = SPARSE | {
    "xor": (8, "A^B"),
    "xnor": (8, "!(A^B)"),
    "andnot": (5, "!A*B"),
    "aoi21": (5, "!(B*C+A)"),
    "oai21": (5, "!((A+B)*C)"),
    "aoi22": (6, "!(A*B+C*D)"),
}
_TABLES = " ".join(
    f'{kind}(load) {{ values("0.02, 0.12, 0.42", "0.03, 0.13, 0.43"); }}'
    for kind in ("cell_rise", "cell_fall", "rise_transition", "fall_transition")
)


def toy_library(folder: Path, gates: dict[str, tuple[int, str]]) -> Library:
    def pin(name: str, extra: str = "") -> str:
        return f"pin({name}) {{ direction : input; capacitance : 0.003; {extra} }}\n"

    text = """library(toy) { delay_model : table_lookup; time_unit : "1ns";
      capacitive_load_unit(1, pf);
      lu_table_template(load) {
        variable_1 : input_net_transition; index_1("0.01, 1");
        variable_2 : total_output_net_capacitance; index_2("0.001, 0.025, 0.1"); }\n"""
    for name, percent in (("input", 50), ("output", 50), ("slew_lower", 20), ("slew_upper", 80)):
        text += "".join(f"{name}_threshold_pct_{edge} : {percent};\n" for edge in ("rise", "fall"))
    for name, (area, function) in gates.items():
        pins = sorted(set(function) & set("ABCD"))
        arcs = "".join(f'timing() {{ related_pin : "{p}"; {_TABLES} }}\n' for p in pins)
        text += f"cell(toy_{name}) {{ area : {area};\n{''.join(map(pin, pins))}"
        text += f'pin(Y) {{ direction : output; function : "{function}";\n{arcs} }} }}\n'
    setup = """timing() { related_pin : "CK"; timing_type : setup_rising;
      rise_constraint(scalar) { values("0.1"); } fall_constraint(scalar) { values("0.1"); } }"""
    text += f"""cell(toy_dff) {{ area : 24; ff(IQ, IQN) {{ clocked_on : "CK"; next_state : "D"; }}
      {pin("CK", "clock : true;")} {pin("D", setup)}
      pin(Q) {{ direction : output; function : "IQ";
        timing() {{ related_pin : "CK"; timing_type : rising_edge; {_TABLES} }} }} }} }}\n"""
    (folder / "toy.lib").write_text(text)
    return Library(folder / "toy.lib")


def require(*tools: str) -> None:
    try:
        for tool in tools:
            find_tool(tool)
    except ToolError as error:
        pytest.skip(str(error))


def sg13g2() -> Library:
    if not os.environ.get("PDK_ROOT"):
        pytest.skip("needs the SG13G2 PDK: set PDK_ROOT")
    return pdk.sg13g2()


def evaluate(netlist: Netlist, cases: list[dict[str, int]]) -> list[dict[str, int]]:
    """The outputs of a combinational netlist, whose instances are in order, for each case."""
    values = {ZERO: 0, ONE: -1}
    for port, nets in netlist.inputs.items():
        for bit, net in enumerate(nets):
            values[net] = sum((case[port] >> bit & 1) << k for k, case in enumerate(cases))
    for instance in netlist.instances:
        cell = instance.cell
        inputs = {pin: values[instance.pins[pin]] for pin in cell.inputs}
        values[instance.pins[cell.output]] = boolean.evaluate(cell.outputs[cell.output], inputs)
    return [
        {
            port: sum((values[net] >> k & 1) << bit for bit, net in enumerate(nets))
            for port, nets in netlist.outputs.items()
        }
        for k in range(len(cases))
    ]
