"""Runs an entry's command, and picks its figures out of what it prints."""

import json
import shlex
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

from figures.calls import CALLS
from figures.checks import check_values
from paircore.cli import main
from paircore.errors import ToolError
from paircore.toolchain.usage import Usage

Values = dict[str, int | float]
_Picked = Iterator[tuple[str, int | float | None]]

_CALL = ["python", "-m", "figures", "call"]
_CPU_FIELDS = ("microseconds", "instructions", "estimated_cycles", "code_bytes", "stack_bytes")
_SYNTH_FIELDS = ("kge", "mhz", "mhz_in_log", "mhz_wire_load", "mhz_slow", "power_mw", "wrapper_kge")
_PLACED_FIELDS = ("mhz_placed", "kge_placed", "die_mm2", "wire_mm", "utilisation")
_CLUSTER_FIELDS = (
    *("cores", "cells_mm2", "links_kge", "links_share"),
    *("batch_pairings", "batch_cycles", "pairings_per_second", "pairings_per_second_mm2"),
)
_SOC_FIELDS = ("with_core", "without_core", "firmware_bytes", "firmware_bytes_without_core")
FPGA_FIELDS = ("luts", "ffs", "dsps", "brams")
PARTS = {
    "Multiplier": ("u_multiplier",),
    "Register file and constants": ("u_regfile",),
    "Adder and normaliser": ("u_adder", "u_normaliser"),
    "Controller and program ROM": ("u_controller", "u_program"),
    "IO buffer": ("u_io_buffer",),
}
HARDENED_PARTS = {
    "Second controller and IO buffer": "u_shadow",
    "Comparison and program check": "u_guard",
    "Entropy port": "u_entropy",
}


def run(command: str) -> Values:
    words = shlex.split(command)
    if words[: len(_CALL)] == _CALL:
        call, *arguments = words[len(_CALL) :]
        return CALLS[call](*arguments)
    with redirect_stdout(StringIO()) as output:
        status = main([*words[1:], "--json"])
    if status:
        raise ToolError(f"`{command}` ended with status {status}")
    picked = _PICKERS.get(words[1], _cycles)(json.loads(output.getvalue()))
    return {key: value for key, value in picked if value is not None}


def _cycles(printed: Any) -> _Picked:
    yield "cycles", printed["cycles"]


def _demo(printed: Any) -> _Picked:
    for row in printed["table4"]:
        yield row["name"], row["cycles"]
        yield f"{row['name']} products", row["products"]


def _bench(printed: Any) -> _Picked:
    ours = [row for row in printed["rows"] if row["source"] != "published"]
    for row in ours:
        if row["cycles"] is not None:
            yield row["operation"], row["cycles"]
        else:
            yield from ((f"{row['system']} {row['operation']} {f}", row[f]) for f in _CPU_FIELDS)
    for row in printed["products"]:
        if row["source"] != "published" and ours[0]["cycles"]:
            yield from ((k, row[k]) for k in ("miller_loop", "final_exponentiation", "inversions"))


def _synth(printed: Any) -> _Picked:
    yield from ((key, printed.get(key)) for key in (*_SYNTH_FIELDS, *_PLACED_FIELDS, *FPGA_FIELDS))
    # `synth` places only a netlist that has passed, so a placed entry needs just the second check.
    check = printed.get("placed_netlist_check", printed.get("netlist_check"))
    yield from check_values(check).items()
    if "mhz_placed" in printed or ("blocks" in printed and printed["profile"] == "wide"):
        netlists = (printed[key] for key in ("netlist", "placed_netlist") if key in printed)
        steps = [Usage.load(Path(netlist).parent) for netlist in netlists]
        yield "minutes", round(sum(step.seconds for step in steps) / 60, 1)
        yield "peak_gb", round(max(step.peak_bytes for step in steps) / 1e9, 2)
    if "cores" in printed:
        yield from ((key, printed.get(key)) for key in _CLUSTER_FIELDS)
    elif "blocks" in printed:
        for part, blocks in PARTS.items():
            yield part, round(sum(printed["blocks"][block] for block in blocks), 1)
        for part, block in HARDENED_PARTS.items():
            yield part, round(printed["blocks"][block], 1) if block in printed["blocks"] else None


def _soc(printed: Any) -> _Picked:
    for row in printed["rows"]:
        yield from ((f"{row['operation']} {key}", row[key]) for key in _SOC_FIELDS)


_PICKERS: dict[str, Callable[[Any], _Picked]] = {
    "demo": _demo,
    "bench": _bench,
    "soc": _soc,
    "synth": _synth,
}
