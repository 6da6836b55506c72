"""Sums on the ECP5's carry chains, against Yosys's own model of the slice."""

import json
import random

import pytest

from paircore.synthesis.carry_chains import map_sums
from paircore.toolchain.tools import find_tool
from tests.support.synthesis import require

READ = "read_verilog sums.v; wreduce; opt_clean; write_json sums.json"
PROVE = (
    "read_json chained.json; rename sums chained; read_verilog sums.v",
    "read_verilog -defer -DNO_INCLUDES +/lattice/cells_sim_ecp5.v",
    "miter -equiv -make_assert sums chained miter; hierarchy -top miter; flatten -wb",
    "opt_expr -fine; techmap; opt_expr; opt_merge; opt_clean",
    "sat -verify -prove-asserts",
)


def chained(expressions, folder, bits=3):
    """Each is an output of 20 bits. Returns the number of slices."""
    require("yosys")
    outputs = ", ".join(f"y{n}" for n in range(len(expressions)))
    body = "".join(f"assign y{n} = {each};\n" for n, each in enumerate(expressions))
    ports = f"input signed [{bits - 1}:0] a, b, c, input i, output signed [19:0] {outputs}"
    (folder / "sums.v").write_text(f"module sums ({ports});\n{body}endmodule\n")
    find_tool("yosys").run("-q", "-p", READ, cwd=folder)
    design = json.loads((folder / "sums.json").read_text())
    map_sums(design["modules"]["sums"])
    (folder / "chained.json").write_text(json.dumps(design))
    return sum(cell["type"] == "CCU2C" for cell in design["modules"]["sums"]["cells"].values())


def random_sum(rng, earlier):
    operands = ["a", "b", "c", "$signed({1'b0, a})", "$signed({1'b0, i})", "857", *earlier[-1:]]
    terms = (
        f"{rng.choice('+-')} ({rng.choice(operands)} <<< {rng.choice([0, 0, 1, 2, 7, 15])})"
        for _ in range(rng.randint(1, 12))
    )
    return " ".join(terms)


def test_chains_equal_the_sums_that_they_replace(tmp_path):
    rng = random.Random(1)
    expressions = [random_sum(rng, [f"y{m}" for m in range(n % 3)]) for n in range(9)]
    assert chained(expressions, tmp_path) > 0
    assert "SUCCESS" in find_tool("yosys").run("-p", "; ".join(PROVE), cwd=tmp_path)


@pytest.mark.parametrize(("expression", "chains"), [("a - b", 1), ("a - b - c", 2)])
def test_an_operand_costs_one_chain(expression, chains, tmp_path):
    assert 10 * chains <= chained([expression], tmp_path, bits=20) <= 11 * chains
