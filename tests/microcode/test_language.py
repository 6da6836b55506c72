"""The points of `paircore.language`, against the textbook formulas."""

from functools import cache
from itertools import product

import pytest

from paircore import InputError, compile_image, run_image
from paircore import language as pc
from paircore.compiler.interpret import Interpreter, RefusedError
from paircore.compiler.rehearse import rehearse_samples
from paircore.curves import curve_named
from paircore.formats.elements import flattened
from paircore.machine.isa import Fault
from paircore.microcode.design import Design
from tests.support.cpus import require_cpu
from tests.support.plain_groups import g1_multiple, g2_multiple

CURVES = ("bn254", "bls12-381")
GROUPS = {"g1": pc.G1, "g2": pc.G2}
NO_VALIDATE = 0x10
BILINEAR = """
from paircore.language import *

@subroutine
def compute(pair, a):
    b, q = local("b", G1.words), local("q", G2.words)
    G1.receive(a)
    G1.receive(b)
    G2.receive(q)
    G1.add(a, a, b)
    G2.double(q, q)
    make_pair(pair, a, q)

@entry
def main():
    f, pair, a = local("f", GT_WORDS), local("pair", PAIR_WORDS), local("a", G1.words)
    compute(pair, a)
    miller_loop(f, pair)
    final_exponentiation(f)
    gt_send(f)
    G1.send(a)
"""


def coordinates(curve, group, k):
    """Of [k] times the generator; zeros for infinity."""
    if k % curve.r == 0:
        return [0] * (2 if group == "g1" else 4)
    multiple = g1_multiple if group == "g1" else g2_multiple
    return list(flattened(multiple(curve, getattr(curve, group), k % curve.r)))


def point(curve, group, k):
    return [*coordinates(curve, group, k), k % curve.r == 0]


@cache
def program(name, group):
    points = GROUPS[group]

    def arithmetic():
        a, b, c = (pc.local(name, points.words) for name in "abc")
        points.receive(a)
        points.receive(b)
        points.add(c, a, b)
        points.send(c)
        points.double.times(2)(a, a)
        points.negate(b, b)
        points.add(a, a, b)
        points.require_in_subgroup(a)
        points.send(a)
        points.generator(b)
        points.infinity(a)
        points.flag_if_infinity(c)
        c.store(map(pc.select, b, a))
        points.send(c)

    def check():
        p, xy = pc.local("p", points.words), pc.local("xy", 2)
        points.receive(p)
        points.to_affine(xy, p)
        points.from_affine(p, xy[0], xy[1])
        points.require_in_subgroup(p)

    traced = Design(curve_named(name), 64).trace({"arithmetic": arithmetic, "check": check})
    rehearse_samples(traced)
    return traced


def fault(traced, entry, inputs, options=0):
    with pytest.raises(RefusedError) as caught:
        Interpreter(traced, inputs, options=options).run(entry)
    return caught.value.fault


@pytest.mark.parametrize(("name", "group"), [*product(CURVES, GROUPS)])
def test_sums_are_right_for_equal_opposite_and_infinite_points(name, group):
    curve = curve_named(name)
    for a, b in ((2, 5), (3, 3), (3, -3), (0, 7), (7, 0), (0, 0), (1, 4)):
        inputs = point(curve, group, a) + point(curve, group, b)
        wanted = (coordinates(curve, group, k) for k in (a + b, 4 * a - b, a + b == 0))
        assert Interpreter(program(name, group), inputs).run("arithmetic") == sum(wanted, [])  # noqa: RUF017


@pytest.mark.parametrize(("name", "group"), [*product(CURVES, GROUPS)])
def test_a_point_off_its_curve_is_refused_on_receipt_and_by_the_check(name, group):
    traced, good = program(name, group), point(curve_named(name), group, 5)
    assert Interpreter(traced, good).run("check") == []
    bad, off = [good[0] + 1, *good[1:]], {"g1": Fault.NOT_ON_CURVE, "g2": Fault.NOT_ON_TWIST}[group]
    assert fault(traced, "arithmetic", bad) == fault(traced, "check", bad, NO_VALIDATE) == off


def test_a_point_outside_its_subgroup_is_refused():
    curve = curve_named("bls12-381")
    assert fault(program(curve.name, "g1"), "check", [0, 2, 0], NO_VALIDATE) == Fault.NOT_IN_G1
    for name in CURVES:
        inputs = [*flattened(outside_g2(curve_named(name))), 0]
        assert fault(program(name, "g2"), "arithmetic", inputs) == Fault.NOT_IN_G2


def outside_g2(curve):
    """The first point of the twist with a small x. Here p is 3 modulo 4, and u^2 = -1."""
    p, field = curve.p, curve.field
    for x in map(field, range(1, 50)):
        square = x * x * x + curve.twist_b
        norm = pow(square.re**2 + square.im**2, (p + 1) // 4, p)
        for sign in (1, -1):
            re = pow((square.re + sign * norm) * pow(2, -1, p), (p + 1) // 4, p)
            y = field(re, square.im * pow(2 * re, -1, p))
            if y * y == square:
                return (x.re, x.im), (y.re, y.im)
    raise AssertionError


@pytest.mark.parametrize(
    ("name", "on"),
    [("bn254", "model"), pytest.param("bls12-381", "x86-64", marks=pytest.mark.slow)],
)
def test_a_pairing_of_computed_points_is_bilinear(name, on, tmp_path):
    if on != "model":
        require_cpu(on)
    curve, image = curve_named(name), tmp_path / "own.img"
    (tmp_path / "own.py").write_text(BILINEAR)
    compile_image(tmp_path / "own.py", image, curve=name)
    half, one = pow(2, -1, curve.r), [1] + [0] * 11
    for a, b, q, gt in ((3, half - 3, 1, list(curve.gt)), (3, -3, 1, one), (1, 1, 0, one)):
        inputs = point(curve, "g1", a) + point(curve, "g1", b) + point(curve, "g2", q)
        assert run_image(image, inputs, on=on).outputs == gt + coordinates(curve, "g1", a + b)


def test_a_pair_is_validated_however_its_points_were_made():
    curve = curve_named("bls12-381")

    def main():
        p, q, f, pair = map(
            pc.local, "pqfx", (pc.G1.words, pc.G2.words, pc.GT_WORDS, pc.PAIR_WORDS)
        )
        pc.G1.from_affine(p, pc.receive(), pc.receive())
        pc.G2.from_affine(q, *(pc.receive().with_upper(pc.receive()) for _ in "xy"))
        pc.make_pair(pair, p, q)
        pc.miller_loop(f, pair)
        pc.receive_pair(pair)  # the two kinds of checks can share a program

    traced = Design(curve, 64).trace({"main": main})
    for p, q, wanted in (
        ((1, 1), curve.g2, Fault.NOT_ON_CURVE),
        ((0, 2), curve.g2, Fault.NOT_IN_G1),
        (curve.g1, ((1, 1), (1, 1)), Fault.NOT_ON_TWIST),
        (curve.g1, outside_g2(curve), Fault.NOT_IN_G2),
    ):
        assert fault(traced, "main", [*p, *flattened(q)]) == wanted


@pytest.mark.parametrize("curve", ["kss18-508", "bls24-477"])
@pytest.mark.parametrize(
    "use",
    [
        "Fp12.load(f)",
        "gt_multiply(f, f, f)",
        "gt_inverse(f, f)",
        "gt_send(f)",
        "receive_pair(f)",
        "miller_loop(f, f)",
        "final_exponentiation(f)",
        "G1.receive(f)",
        "G2.flag_if_infinity(f)",
        "make_pair(f, f, f)",
    ],
)
def test_what_needs_degree_12_says_so_at_its_line(curve, use, tmp_path):
    text = f"from paircore.language import *\n@entry\ndef main():\n f = local('f', 6)\n {use}"
    (tmp_path / "own.py").write_text(text)
    name = use.split("(")[0].removesuffix(".load")
    with pytest.raises(InputError, match=f"line 5: {name} needs a BN or BLS12 curve, and {curve}"):
        compile_image(tmp_path / "own.py", tmp_path / "own.img", curve=curve)


def test_a_variable_that_is_too_small_for_a_point_is_named():
    with pytest.raises(InputError, match=r"G2\.double needs a variable of 3 words as argument 2"):
        Design(curve_named("bn254"), 64).trace(
            {"main": lambda: pc.G2.double(pc.local("a", 3), pc.local("b", pc.G1.words))}
        )


def test_a_check_of_ones_own_follows_the_default():
    @pc.public
    @pc.subroutine
    def refuse():
        pc.require_zero(pc.constant(1))

    design = Design(curve_named("bn254"), 64)
    traced = design.trace({"main": lambda: pc.when_validating(refuse)()})
    assert Interpreter(traced, [], options=NO_VALIDATE).run("main") == []
    for options in (0, 1, NO_VALIDATE | 1):
        with pytest.raises(RefusedError):
            Interpreter(traced, [], options=options).run("main")
    with pytest.raises(InputError, match="marked @subroutine"):
        pc.when_validating(refuse.function)
