"""The four curves of Aranha et al.: known answers, refusals, and the counts to beat."""

import json
import random
import time
from dataclasses import replace

import pytest

import paircore
from paircore import InputError, bench, pair
from paircore.benchmarks.published import ARANHA_COUNTS
from paircore.cli import main
from paircore.compiler import trace as t
from paircore.compiler.interpret import Interpreter
from paircore.curves import curve_named
from paircore.formats.curve_file import curve_text, load_curve
from paircore.machine import load_profile
from paircore.microcode.design import Design
from paircore.microcode.field import compressed, twist
from paircore.microcode.field.gt import gt_send
from paircore.microcode.field.tower import POWERS_OF_W, gt_words, the_tower
from paircore.microcode.pairing.powers import power
from tests.support.configurations import slow
from tests.support.cpus import build_program, require_cpu, run_program
from tests.support.interpreted import CPU_WORDS, Interpreted
from tests.support.multiples import METHODS, cases
from tests.support.vectors import (
    LARGE_CURVES,
    assert_vectors_hold,
    case_named,
    numbers,
    only_pair,
    refusal,
)

WIDE = ["kss18-508", "bls24-477"]
EVERY = pytest.mark.parametrize("curve", LARGE_CURVES)


@EVERY
def test_every_case_and_every_refusal_holds_on_the_model(curve):
    assert_vectors_hold(curve, on="model")


@pytest.mark.parametrize(
    "curve", ["kss18-508", *(slow(c) for c in LARGE_CURVES if c != "kss18-508")]
)
def test_a_pairing_takes_under_a_minute_in_lock_step(curve):
    pair([], curve=curve, each=True)  # builds
    case, start = case_named(curve, "random"), time.monotonic()
    assert pair(case, curve=curve).gt == numbers(case["gt"])
    assert time.monotonic() - start < 60


@pytest.mark.slow
@pytest.mark.parametrize("on", ["rtl", "x86-64"])
@EVERY
def test_every_case_and_every_refusal_holds(curve, on):
    assert_vectors_hold(curve, on=on)


@pytest.mark.parametrize(
    ("curve", "choices"),
    [
        *(
            slow(curve, {"on": "model", "profile": p})
            for curve in WIDE
            for p in ("compact", "turbo")
        ),
        *(slow(curve, {"on": "model", "squaring": "compressed"}) for curve in LARGE_CURVES),
        *(slow(curve, {"on": on}) for curve in LARGE_CURVES for on in ("x86", "armv7", "aarch64")),
    ],
    ids=str,
)
def test_other_designs_and_cpus_agree(curve, choices):
    if choices["on"] != "model":
        require_cpu(choices["on"])
    case = case_named(curve, "infinity among others")
    assert pair(case, curve=curve, **choices).gt == numbers(case["gt"])


@pytest.fixture
def compressing(monkeypatch):
    def use(curve):
        target = Interpreted(Design(curve_named(curve), CPU_WORDS, squaring="compressed"))
        monkeypatch.setattr("paircore.api.pairing.choose_target", lambda *_, **__: target)
        return target

    return use


@EVERY
def test_compressed_squarings_hold_and_need_no_more_products_than_the_papers(compressing, curve):
    target = compressing(curve)
    for name in ("random", "cancelling pair"):  # the second makes every denominator zero
        case = case_named(curve, name)
        assert pair(case, curve=curve).gt == numbers(case["gt"]), name
    pair(curve=curve, gt_power="peer", validate=False)
    ours, theirs = bench(curve=curve, operations=["pairing"], systems=["published"]).products
    assert (ours.pairing, ours.inversions) == (target.jobs[-1].products, target.jobs[-1].inversions)
    assert ours.pairing <= 1.05 * theirs.pairing


def received(curve):
    size = curve.twist_degree
    numbers = {n: twist.from_numbers(*(t.receive() for _ in range(size))) for n in POWERS_OF_W}
    f = t.local("f", gt_words())
    f.store(the_tower().sparse(numbers))
    return f


def ran(curve, body, inputs):
    design = Design(curve, CPU_WORDS, squaring="compressed")
    program = design.trace({"main": lambda: body(received(curve))}, any_degree=True)
    return tuple(Interpreter(program, inputs).run("main"))


@pytest.mark.parametrize("name", WIDE)
def test_the_peer_value_is_the_documented_power(name):
    curve = curve_named(name)

    def raised(f):
        out = t.local("out", f.words)
        power(out, f, 3 * (curve.seed // 7) ** 2 if name == "kss18-508" else 3)
        gt_send(out)

    assert pair(curve=name, gt_power="peer", on="model").gt == ran(curve, raised, curve.gt)


@pytest.mark.parametrize("name", WIDE)
def test_decompression_takes_its_second_formula_only_where_all_of_g1_is_zero(name):
    """g3 is 2 g2 g5 / g4 there, and otherwise (w^6 g5^2 + 3 g2^2 - 2 g4) / 4 g1."""
    curve, rng = curve_named(name), random.Random(name)
    size = curve.twist_degree

    def there_and_back(f):
        norms = t.local("norms")
        norms[0] = t.constant(1)
        compressed.compress(f, f)
        compressed.suspend(f, f, norms)
        t.invert(norms)
        compressed.decompress(f, norms)
        gt_send(f)

    assert ran(curve, there_and_back, curve.gt) == curve.gt
    for lone in range(size + 1):
        g = {n: [rng.randrange(curve.p) for _ in range(size)] for n in POWERS_OF_W}
        g[1] = [int(i == lone) for i in range(size)]
        g1, g2, g4, g5 = (curve.twist_number(g[n]) for n in (1, 2, 4, 5))
        usual = g5 * g5 * curve.power_of_w6(1) + g2 * g2 * 3 - g4 * 2
        g3 = usual / (g1 * 4) if lone < size else g2 * g5 * 2 / g4
        out = ran(curve, there_and_back, [n for power_ in POWERS_OF_W for n in g[power_]])
        assert out[4 * size : 5 * size] == curve.twist_coefficients(g3)


@pytest.mark.parametrize("gt_power", ["exact", "peer"])
@EVERY
def test_the_fast_core_meets_its_target(curve, gt_power):
    words = -(-curve_named(curve).p.bit_length() // 64)
    cycles = pair(curve=curve, on="model", gt_power=gt_power, validate=False).cycles
    assert cycles <= 1.4 * sum(ARANHA_COUNTS[curve][:2]) * words


@pytest.mark.parametrize("curve", WIDE)
def test_a_batch_and_a_product_span_chunks(curve):
    case, nothing = (case_named(curve, name) for name in ("random", "q at infinity"))
    pairs = [only_pair(nothing)] * 4 + [only_pair(case)]
    assert pair(pairs, curve=curve, on="model").gt == numbers(case["gt"])
    batch = pair(pairs[3:], curve=curve, on="model", each=True)
    assert batch.gts == (numbers(nothing["gt"]), numbers(case["gt"]))


def test_a_coordinate_of_the_wrong_length_is_refused_by_name():
    kss, bn = curve_named("kss18-508"), curve_named("bn254")
    message = refusal([(kss.g1, bn.g2)], curve=kss.name, on="model")
    assert "pairs[0].q[0]: a list of 2; on kss18-508 a coordinate has 3 numbers" in message
    assert "a coordinate has 2 numbers" in refusal([(bn.g1, kss.g2)], curve=bn.name, on="model")


@pytest.mark.parametrize(
    "arguments",
    [
        ["pair", "--coordinates", "affine"],
        ["hash", "--group", "g1", "--message", "00", "--dst", "x"],
        ["listing", "--program", "groth16"],
        ["pair", "--profile", "suite"],
        ["abe", "setup", "public", "master"],
    ],
    ids=" ".join,
)
def test_what_needs_degree_12_says_so(arguments, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main([*arguments, "--curve", "bls24-477", "--on", "model"]) == 2
    assert "needs a BN or BLS12 curve" in capsys.readouterr().err


@pytest.mark.parametrize("name", WIDE)
def test_mul_blames_the_curve_and_not_the_length_of_its_gt(name):
    given = {"k": 2, "gt": curve_named(name).gt}
    for document, curve in ((given, name), (given | {"curve": name}, None)):
        with pytest.raises(InputError, match="mul needs a BN or BLS12 curve"):
            paircore.mul(document, curve=curve, on="model")


@pytest.mark.parametrize(("curve", "has_combs"), [("bn638", True), ("kss18-508", False)])
def test_an_export_has_combs_only_where_they_are_right(curve, has_combs, tmp_path):
    assert ("driver/paircore_combs.h" in paircore.export(tmp_path, curve=curve).files) == has_combs


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"beta": -5}, "beta: on a kss18"),
        ({"twist": "M"}, "g2: not on the twist"),
        ({"seed": 18464}, "seed: a kss18 seed must be 14 modulo 42"),
    ],
)
def test_a_kss18_curve_file_is_checked(changes, cause, tmp_path):
    mine = replace(curve_named("kss18-508"), name="mine")
    (tmp_path / "good.json").write_text(curve_text(mine))
    assert load_curve(tmp_path / "good.json") == mine
    (tmp_path / "bad.json").write_text(json.dumps(json.loads(curve_text(mine)) | changes))
    with pytest.raises(InputError, match=cause):
        load_curve(tmp_path / "bad.json")


def test_a_profile_grows_past_degree_12_unless_it_says_otherwise(tmp_path):
    def sizes(text):
        (tmp_path / "mine.toml").write_text(text)
        return [load_profile(tmp_path / "mine.toml", degree).registers for degree in (12, 24)]

    assert sizes("call_depth = 8") == [64, 128]
    assert sizes("registers = 256") == [256, 256]
    assert sizes("[past_degree_12]\nregisters = 512") == [64, 512]
    (tmp_path / "slip.toml").write_text("[past_degree_12]\nregister = 512")
    with pytest.raises(InputError, match="unknown key 'register'"):
        load_profile(tmp_path / "slip.toml")


@pytest.mark.slow
@pytest.mark.parametrize("curve", ["bls12-638", "bn638"])
def test_the_protocols_run_on_the_large_curves_of_degree_12(curve):
    given, expected = cases(curve)[-1]
    for method in METHODS.values():
        assert paircore.mul(given, on="model", **method).elements == expected
    for group in ("g1", "g2"):
        point = paircore.hash_to_curve(b"abc", group=group, dst="x", curve=curve, on="model").point
        assert paircore.mul({"k": 1, group: point}, curve=curve, on="model").elements[group]


@pytest.mark.slow
@pytest.mark.parametrize("curve", WIDE)
def test_the_exported_library_runs_its_example(curve, tmp_path):
    architecture = require_cpu("x86-64")
    paircore.export(tmp_path, curve=curve, on="x86-64")
    example = build_program(architecture, tmp_path, "example.c", "libpaircore.a")
    assert f"{curve_named(curve).gt[0]:x}" in run_program(architecture, [example], b"").decode()
