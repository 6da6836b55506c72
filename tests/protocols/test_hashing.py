"""Hashing to G1 and G2, against RFC 9380's vectors, py_ecc and the plain definitions."""

import hashlib
import json
import random
from dataclasses import replace
from functools import cache, partial
from hashlib import sha256

import pytest
from py_ecc import optimized_bls12_381 as ecc
from py_ecc.bls import hash_to_curve as reference
from py_ecc.bls.hash import expand_message_xmd
from sympy import GF, Poly, symbols

from paircore import InputError, hash_to_curve, precompile
from paircore.cli import main
from paircore.compiler.join import reached
from paircore.compiler.link import compile_program
from paircore.curves import curve_named
from paircore.curves.groups import multiple
from paircore.curves.maps import map_for
from paircore.formats.elements import flattened
from paircore.formats.tags import Tag, parse_tag
from paircore.jobs.session import Session
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2
from paircore.microcode.groups.coordinates import degree
from paircore.microcode.programs.hashing import hash_program
from paircore.protocols.binding import Library
from paircore.protocols.hashing import hashed, tag_curve
from paircore.targets.choice import choose_target, configure
from tests.support import plain_hashing
from tests.support.coded import decompressed, mapped
from tests.support.configurations import slow
from tests.support.cpus import require_cpu
from tests.support.interpreted import CORE_WORDS, Interpreted
from tests.support.public_vectors import public_json
from tests.support.vectors import CURVES

BLS = curve_named("bls12-381")
DST = b"PAIRCORE-TEST"
BOTH_GROUPS = pytest.mark.parametrize("group", [G1, G2], ids=str)
BLS12_377 = curve_named("bls12-377")  # its order is even, and 2^46 divides p - 1


def interpreted(curve):
    return Session(Interpreted(Design(curve, CORE_WORDS)))


def expanded(expander, message, dst, size):
    library = Library(interpreted(BLS))
    out, tag = library.output(size), library.tag(Tag(dst, expander=expander))
    library.call("expand_message", out, size, library.device, tag, library.span(message))
    return bytes(out)


def numbers_of(group, us):
    return [n for u in us for n in (u.re, u.im)[: degree(group)]]


def from_ecc(point):
    if ecc.is_inf(point):
        return None
    return tuple(getattr(c, "coeffs", None) or int(c) for c in ecc.normalize(point))


@cache
def ecc_hash(group, message, dst):
    function = reference.hash_to_G1 if group is G1 else reference.hash_to_G2
    return from_ecc(function(message, dst, sha256))


def ecc_encode(group, u):
    if group is G1:
        return from_ecc(reference.clear_cofactor_G1(reference.map_to_curve_G1(ecc.FQ(u.re))))
    return from_ecc(reference.clear_cofactor_G2(reference.map_to_curve_G2(ecc.FQ2([u.re, u.im]))))


@pytest.mark.parametrize("on", ["model", slow("rtl"), slow("x86-64")])
@pytest.mark.parametrize("kind", ["RO", "NU"])
@pytest.mark.parametrize("group", ["G1", "G2"])
def test_the_rfcs_vectors_hold(group, kind, on):
    suite = public_json(f"rfc9380/BLS12381{group}_XMD_SHA-256_SSWU_{kind}.json")
    for case in suite["vectors"]:
        result = hash_to_curve(case["msg"].encode(), group=group.lower(), dst=suite["dst"], on=on)
        expected = [int(number, 16) for key in "xy" for number in case["P"][key].split(",")]
        assert flattened(result.point) == expected


@BOTH_GROUPS
def test_the_rtl_agrees_with_py_ecc(group):
    messages, session = [b"", bytes(range(200))], Session(choose_target(BLS, "rtl"))
    assert hashed(session, group, messages, parse_tag(DST)) == [
        ecc_hash(group, m, DST) for m in messages
    ]


def test_a_tag_past_255_bytes_is_hashed_first():
    longest, session = b"x" * 255, interpreted(BLS)
    assert hashed(session, G1, [b"m"], parse_tag(longest)) == [ecc_hash(G1, b"m", longest)]
    short = sha256(b"H2C-OVERSIZE-DST-" + longest + b"x").digest()
    assert hashed(session, G1, [b"m"], parse_tag(longest + b"x")) == [ecc_hash(G1, b"m", short)]


def test_the_isogenies_go_by_the_equation_and_not_the_name():
    session = interpreted(replace(BLS, name="mine", aliases=(), gt=()))
    assert hashed(session, G1, [b""], parse_tag(DST)) == [ecc_hash(G1, b"", DST)]


@BOTH_GROUPS
def test_sswu_is_right_at_its_exceptions(group):
    field, z = BLS.field, map_for(BLS, degree(group)).z
    pole = plain_hashing.sqrt(-z.inverse(), 1) if group is G1 else field(0, 1)
    us = [field(0), field(1), field(-1), pole, -pole]
    points = mapped(interpreted(BLS), group, numbers_of(group, us), encode=True)
    assert points == [ecc_encode(group, u) for u in us]


def test_a_number_that_maps_into_the_isogenys_kernel_adds_nothing():
    """x = -b/a (1 + 1 / (t^2 + t)) for t = z u^2, solved for u at a root of the kernel."""
    field, sswu = BLS.field, map_for(BLS, 1)
    kernel = Poly([1, *(c.re for c in reversed(sswu.kernel))], symbols("x"), domain=GF(BLS.p))
    xs = [field(int(root)) for root in kernel.ground_roots()]
    sums = [(-x * sswu.a / sswu.b - field(1)).inverse() for x in xs]
    roots = filter(None, (plain_hashing.sqrt(total * 4 + field(1), 1) for total in sums))
    squares = [(root * sign - field(1)) / (sswu.z * 2) for root in roots for sign in (1, -1)]
    u = next(filter(None, (plain_hashing.sqrt(square, 1) for square in squares)))
    assert precompile("bls12-map-fp-to-g1", u.re.to_bytes(64), on="model").output == bytes(128)
    points = mapped(interpreted(BLS), G1, [u.re, 5, u.re, u.re], encode=False)
    assert points == [ecc_encode(G1, field(5)), None]


@BOTH_GROUPS
@pytest.mark.parametrize(
    "curve",
    [
        curve if curve.name in ("bn254", "bn254b", "bls12-377") else slow(curve)
        for curve in map(curve_named, CURVES)
        if curve != BLS
    ],
    ids=lambda curve: curve.name,
)
def test_svdw_follows_its_definition(curve, group):
    field, size, rng = curve.field, degree(group), random.Random(curve.name)
    us = [field(*(rng.randrange(curve.p) for _ in range(size))) for _ in range(6)]
    edges = [field(0), field(-1), *plain_hashing.exceptional(curve, size)]
    edges += [field(0, 1)] * (group is G2)
    pairs = [*zip(edges, us, strict=False), us[4:], (us[0], us[0]), (us[0], -us[0])]
    numbers = numbers_of(group, [u for pair in pairs for u in pair])
    points = mapped(interpreted(curve), group, numbers, encode=False)
    assert points == [plain_hashing.hash_numbers(curve, size, pair) for pair in pairs]
    point = tuple(field(c) if group is G1 else field(*c) for c in points[0])
    assert multiple(point, curve.r) is None


def test_svdw_can_land_on_a_point_of_order_two():
    """c2 - c3 u / (1 + c1 u^2) = x, solved for u at a root of x^3 + 1."""
    curve, field, svdw = BLS12_377, BLS12_377.field, map_for(BLS12_377, 1)
    turn = (plain_hashing.sqrt(field(-3), 1) - field(1)) / field(2)
    gaps = [svdw.c2 + turn**i for i in range(3)]
    u = next(
        (svdw.c3 + root) / (gap * svdw.c1 * 2)
        for gap in gaps
        if (root := plain_hashing.sqrt(svdw.c3**2 - gap**2 * svdw.c1 * 4, 1))
    )
    assert plain_hashing.svdw(curve, 1, u)[1] == field(0)
    points = mapped(interpreted(curve), G1, [u.re, 5], encode=False)
    assert points == [plain_hashing.hash_numbers(curve, 1, [u, field(5)])]


@pytest.mark.parametrize(
    ("group", "x"),
    [
        ("g1", 0x23F717BEE89B1003957139F193E6BE7DA1DF5F1374B26A4643B0378B5BAF53D1),
        ("g2", 0x16C88B54EEC9AF86A41569608CD0F60AAB43464E52CE7E6E298BF584B94FCCD2),
    ],
)
def test_bn254_agrees_with_gnark_crypto(group, x):
    dst = f"QUUX-V01-CS02-with-BN254{group.upper()}_XMD:SHA-256_SVDW_RO_"
    assert flattened(hash_to_curve(b"abc", group=group, dst=dst, on="model").point)[0] == x


@pytest.mark.parametrize("name", ["bls12-381", "bn254b", "bls12-377"])
def test_roots_are_found_in_either_half_of_fp2(name):
    """Where y^2 lies in Fp, the usual formula for a root can divide by zero."""
    curve, found = curve_named(name), set()
    field, b = curve.field, curve.twist_b
    for im in range(1, 30):
        re_squared = (-b.im - curve.beta * im**3) * pow(3 * im, -1, curve.p)
        if re := plain_hashing.sqrt(field(re_squared), 1):
            x, session = field(re.re, im), replace(interpreted(curve), validate=False)
            ((_, y),) = decompressed(session, G2, [(x, field(0))])
            assert field(*y) ** 2 == x**3 + b
            found.add(y.index(0))
    assert found == {0, 1}


@BOTH_GROUPS
@pytest.mark.parametrize("name", ["bls12-381", "bn254", slow("bls12-377")])
def test_no_number_changes_the_cycles(name, group):
    cycles = set()
    for number in (0, 1, 2, 3, 5, curve_named(name).p - 1):
        session = Session(choose_target(name, "model"))
        mapped(session, group, [number] * 2 * degree(group), encode=False)
        cycles.add(session.cycles)
    assert len(cycles) == 1


@pytest.mark.parametrize("name", ["bls12-381", "bn254b"])
def test_a_hash_branches_only_to_refuse_its_options(name):
    program = hash_program(Design.of(configure(name, "fast")))
    assert [r.name for r in reached(program.routines, ["hash"]) if r.public] == ["refuse"]


@pytest.mark.slow
@pytest.mark.parametrize("profile", ["compact", "fast", "turbo"])
@pytest.mark.parametrize("curve", CURVES)
def test_the_program_fits_every_profile(curve, profile):
    machine = configure(curve, profile)
    image = compile_program(hash_program(Design.of(machine)), machine, effort=0)
    assert image.entries == ("hash", "decompress")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("curve", "choices"),
    [
        ("bn258", {"on": "rtl"}),
        ("bn254b", {"on": "model", "profile": "compact"}),
        ("bls12-381", {"on": "model", "profile": "turbo"}),
        ("bn254b", {"on": "x86-64"}),
        *(("bls12-377", {"on": on}) for on in ("rtl", "x86-64")),
        *(("bn254n", {"on": cpu}) for cpu in ("x86", "armv7", "aarch64")),
    ],
    ids=str,
)
def test_other_back_ends_give_the_same_points(curve, choices):
    if choices["on"] not in ("rtl", "model"):
        require_cpu(choices["on"])
    session, messages = Session(choose_target(curve, **choices)), [b"a", b"b", b"c"]
    for group in (G1, G2):
        expected = hashed(interpreted(session.curve), group, messages, parse_tag(DST))
        assert hashed(session, group, messages, parse_tag(DST)) == expected


def test_the_command_takes_its_curve_from_the_tag(capsys):
    tag = "MINE-BLS12381G1_XMD:SHA-256_SSWU_RO_"

    def run(message, *more, status=0):
        arguments = ["--group", "G1", "--message", message, "--dst", tag, "--on", "model"]
        assert main(["hash", *arguments, *more]) == status
        return "".join(capsys.readouterr())

    printed = json.loads(run("0xCAFE", "--json"))
    expected = ecc_hash(G1, b"\xca\xfe", tag.encode())
    assert tuple(int(number, 16) for number in printed["point"]) == expected
    assert all(part in run("ca fe") for part in (*printed["point"], f"{printed['cycles']:,}"))
    assert "contradicts --encode" in run("", "--encode", status=2)
    assert "leave out --no-validate" in run("", "--no-validate", status=2)
    assert "give one --message" in run("61", "--message", "62", status=2)
    assert "give one --dst" in run("61", "--dst", "x", status=2)


@pytest.mark.parametrize("name", ["SHA-384", "SHA-512", "SHA3-256", "SHA3-384", "SHA3-512"])
def test_a_suite_chooses_the_hash(name):
    dst = f"MINE-BLS12381G1_XMD:{name}_SSWU_RO_".encode()
    function = getattr(hashlib, name.lower().replace("sha-", "sha").replace("-", "_"))
    expected = from_ecc(reference.hash_to_G1(b"abc", dst, function))
    assert hash_to_curve(b"abc", group="g1", dst=dst, on="model").point == expected


def test_shake_gives_the_bbs_drafts_first_generator():
    suite = b"BBS_BLS12381G1_XOF:SHAKE-256_SSWU_RO_H2G_HM2S_"
    expand, seed_dst = partial(expanded, "XOF:SHAKE-256"), suite + b"SIG_GENERATOR_SEED_"
    seed = expand(
        expand(suite + b"MESSAGE_GENERATOR_SEED", seed_dst, 48) + (1).to_bytes(8), seed_dst, 48
    )
    x, _ = hash_to_curve(seed, group="g1", dst=suite + b"SIG_GENERATOR_DST_", on="model").point
    assert f"{x | 0b101 << 381:x}".startswith("a9d40131066399fd41af51d883f4473b")


@pytest.mark.parametrize(
    ("name", "tag", "message", "start"),
    [
        ("XOF:SHAKE-256", "SHAKE256", b"abc", "b39e493867e2767216792abce1f2676c"),
        ("XOF:SHAKE-128", "SHAKE128", b"", "86518c9cd86581486e9485aa74ab35ba"),
        (
            "XOF:SHAKE-128",
            "SHAKE128-long-DST-".ljust(228, "1"),
            b"",
            "827c6216330a122352312bccc0c8d6e7",
        ),
        ("XMD:SHA-512", "SHA512-256", b"", "6b9a7312411d92f921c6f68ca0b63807"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_the_expanders_give_the_rfcs_bytes(name, tag, message, start):
    dst = f"QUUX-V01-CS02-with-expander-{tag}".encode()
    assert expanded(name, message, dst, 32).hex().startswith(start)


def test_sha_256_expands_as_in_py_ecc_wherever_the_tag_ends():
    for size in range(1, 256):
        dst = bytes(range(size))
        expected = expand_message_xmd(dst[::-1], dst, size + 64, sha256)
        assert expanded("XMD:SHA-256", dst[::-1], dst, size + 64) == expected


def test_a_tag_may_name_a_curve_file_or_a_curve_with_its_equations():
    mine = replace(BLS, name="my-curve", aliases=())
    for name in ("MYCURVE", "BLS12381"):
        assert tag_curve(parse_tag(f"APP-{name}G1_XMD:SHA-256_SSWU_RO_"), mine) is mine


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"dst": ""}, "^dst: empty"),
        ({"curve": ""}, "unknown curve"),
        ({"curve": None}, "^dst: names no known curve; choose one with --curve"),
        ({"dst": "BN254G1_XMD:SHA-256_SVDW_RO_"}, "curve bn254, but --curve is bls12-381"),
        ({"dst": "A-BLS12381G1", "curve": "bn258"}, "curve bls12-381, but --curve is bn258"),
        ({"dst": "BLS12381G2_XMD:SHA-256_SSWU_RO_"}, "group g2, but --group is g1"),
        ({"dst": "BLS12381G1_XMD:SHA-256_SVDW_RO_"}, "map 'SVDW'; on bls12-381 paircore has SSWU"),
        ({"dst": "BLS12381G1_XMD:SHA-256_TAI_RO_"}, "map 'TAI'"),
        ({"dst": "A_XMD:SHA-256_SSWU_RO_", "curve": "bn254"}, "on bn254 paircore has SVDW"),
        ({"dst": "BLS12381G1_XMD:SHA-256_SSWU_NU_", "encode": False}, "contradicts --no-encode"),
        ({"dst": "A-P256_XMD:SHA-256_SSWU_RO_"}, "curve 'P256', which is neither built in"),
        ({"dst": "BLS12461G1_XMD:SHA-256_SSWU_RO_", "curve": None}, "curve 'BLS12461'"),
        ({"group": "gt"}, "unknown group 'gt'"),
        ({"message": "cafe"}, "^message: the text 'cafe'; expected bytes"),
    ],
)
def test_a_bad_argument_is_refused(given, cause):
    usual = {"message": b"", "group": "g1", "dst": DST, "curve": "bls12-381"}
    with pytest.raises(InputError, match=cause):
        hash_to_curve(**usual | given, on="model")
