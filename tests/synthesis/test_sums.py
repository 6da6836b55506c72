"""The sums that the flow builds equal the SystemVerilog that they came from."""

import random
from itertools import product

import pytest

from paircore.synthesis import prefix
from paircore.synthesis.datapath import lower
from paircore.synthesis.frontend import map_logic
from paircore.synthesis.sums import Sum
from tests.support.synthesis import RICH, SPARSE, evaluate, require, toy_library


def wrap(value, width):
    return (value + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def formulas(wa, wb, wc):
    """(SystemVerilog, Python) over signed a, b and c; t is as wide as a, and wraps."""
    ua, ub = (1 << wa) - 1, (1 << wb) - 1
    return [
        ("a * b", lambda a, b, c: a * b),
        ("c - b * c + a", lambda a, b, c: c - b * c + a),
        ("a * a - (a * c <<< 1)", lambda a, b, c: a * a - 2 * a * c),
        ("$unsigned(a) * $unsigned(b)", lambda a, b, c: (a & ua) * (b & ub)),
        ("a - 857 * b + 3 * c - 36 * a + 5", lambda a, b, c: -35 * a - 857 * b + 3 * c + 5),
        ("(a - c) * (b + c)", lambda a, b, c: (a - c) * (b + c)),
        ("-(c * -7) + ((a - b) >>> 1)", lambda a, b, c: 7 * c + (a - b >> 1)),
        ("t + c", lambda a, b, c: wrap(a + b, wa) + c),
        ("$unsigned(u) + $unsigned(b)", lambda a, b, c: (c - a & ua) + (b & ub)),
        ("c[0] ? b - a : b", lambda a, b, c: b - a if c & 1 else b),
        ("(a ^ c) + $signed({1'b0, b[0]}) + b", lambda a, b, c: (a ^ c) + (b & 1) + b),
    ]


def read(tmp_path, gates, widths, result_width, expressions):
    require("yosys")
    ports = [f"input logic signed [{w - 1}:0] {n}" for n, w in zip("abc", widths, strict=True)]
    ports += [f"output logic signed [{result_width - 1}:0] y{i}" for i in range(len(expressions))]
    body = "".join(f"assign y{i} = {text};\n" for i, text in enumerate(expressions))
    source = tmp_path / "sums.sv"
    source.write_text(
        f"module sums({', '.join(ports)});\nlogic signed [{widths[0] - 1}:0] t, u;\n"
        f"assign t = a + b;\nassign u = c - a;\n{body}endmodule\n"
    )
    library = toy_library(tmp_path, gates)
    (tmp_path / "scratch").mkdir()
    return map_logic([source], "sums", library, tmp_path / "scratch"), library


def sums_of(design):
    return [step for step in design.steps if isinstance(step, Sum)]


@pytest.mark.parametrize(
    ("gates", "widths", "result_width"),
    [
        (RICH, (4, 4, 3), 16),
        (RICH, (5, 5, 1), 6),
        (SPARSE, (5, 3, 2), 11),
        (RICH, (70, 18, 41), 141),
    ],
)
def test_mapped_sums_equal_their_source(tmp_path, gates, widths, result_width):
    texts, functions = zip(*formulas(*widths), strict=True)
    design, library = read(tmp_path, gates, widths, result_width, texts)
    rng = random.Random(1)
    if sum(widths) < 12:
        cases = list(product(*(range(-(1 << w - 1), 1 << w - 1) for w in widths)))
    else:
        cases = list(product(*((0, 1, -1, -(1 << w - 1), (1 << w - 1) - 1) for w in widths)))
        cases += [tuple(wrap(rng.getrandbits(w), w) for w in widths) for _ in range(300)]
    expected = [
        {f"y{i}": f(*case) % (1 << result_width) for i, f in enumerate(functions)} for case in cases
    ]
    uneven = {total: [rng.uniform(0, 6) for _ in total.outputs] for total in sums_of(design)}
    for deadlines, hasty in (({}, ()), (uneven, sums_of(design))):
        netlist, _ = lower(design, library, deadlines, hasty)
        assert evaluate(netlist, [dict(zip("abc", c, strict=True)) for c in cases]) == expected


def test_a_chain_becomes_one_sum_through_sign_extensions(tmp_path):
    design, _ = read(
        tmp_path, RICH, (20, 8, 12), 40, ["40'(21'(a + c)) - 857 * b + a * b - 36 * c"]
    )
    assert len(sums_of(design)) == 1


def test_slack_buys_a_ripple_adder_with_no_inverters_between_its_bits(tmp_path):
    design, library = read(tmp_path, RICH, (32, 32, 1), 32, ["a + b"])
    fast, _ = lower(design, library, {})
    slow, _ = lower(design, library, {sums_of(design)[0]: [100.0] * 32})
    assert slow.area <= 32 * 5.5 * library.nand.area < fast.area


@pytest.mark.parametrize("depth", [9, 20, 63])
def test_a_carry_network_keeps_its_deadline(depth):
    levels = {(i, i): 0 for i in range(64)}
    for (low, high), cut in prefix.plan([0.0] * 64, [depth] * 64, 1.0).items():
        levels[low, high] = 1 + max(levels[low, cut - 1], levels[cut, high])
    assert max(levels[0, i] for i in range(64)) in range(depth - 3, depth + 1)
