"""Lets a harness flip the flip-flops of the real RTL, through its wire `flips`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

from proof import Proof, read_command, write_sources

from paircore.toolchain.tools import find_tool

_RULE = "formal/strike.v"


def struck(proof: Proof, registers: Sequence[str], folder: Path) -> Proof:
    """Each of `registers` is a Yosys pattern, which must match one at least."""
    cells = [f"w:{pattern} %ci1:+$dff,$aldff[Q] t:$*dff %i" for pattern in registers]
    name = [
        "proc; dffunmap",
        *(f"select -assert-any {each}" for each in cells),
        f"rename -enumerate -pattern struck_% {' '.join(cells)}",
    ]
    proof = replace(proof, files=(*proof.files, "formal/one_strike.sv", _RULE))
    script = read_command(proof, write_sources(proof, folder)), *name, "write_json cells.json"
    find_tool("yosys").run("-q", "-p", "; ".join(script), cwd=folder)
    found = json.loads((folder / "cells.json").read_text())["modules"][proof.harness]["cells"]
    widths = {x: len(found[x]["connections"]["Q"]) for x in found if x.startswith("struck_")}
    spans = pairwise(accumulate(widths.values(), initial=0))
    joins = (
        f"connect -nounset -set {cell}.flips flips[{end - 1}:{start}]"
        for cell, (start, end) in zip(widths, spans, strict=True)
    )
    return replace(
        proof,
        parameters={**proof.parameters, "Bits": sum(widths.values())},
        script=(*name, f"techmap -max_iter 1 -map {_RULE} c:struck_*", *joins, *proof.script),
    )
