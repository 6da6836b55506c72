"""BLS signatures, against drand's beacons and signatures that py_ecc makes."""

import json
from functools import partial
from hashlib import sha256, sha512
from itertools import count

import pytest
from py_ecc import optimized_bls12_381 as ecc
from py_ecc.bls import G2MessageAugmentation
from py_ecc.bls.hash_to_curve import hash_to_G1

from paircore import InputError, bls_verify, bls_verify_batch
from paircore.cli import main
from paircore.curves import curve_named
from paircore.curves.groups import square_root
from tests.support.public_vectors import public_json
from tests.support.signatures import OTHER, PACK, hashed, key, sign, tag, uncompressed

BLS = curve_named("bls12-381")
SIZES = {"g1": 48, "g2": 96}
KEYS_IN_EITHER = pytest.mark.parametrize("keys", SIZES)


def verify(keys, secrets, sig, messages, scheme="POP"):
    pks = [key(keys, secret) for secret in secrets]
    return bls_verify(pks, sig, messages, dst=tag(keys, scheme), on="model")


def flipped(data, bits):
    return bytes([data[0] ^ bits]) + data[1:]


def infinity(group):
    return b"\xc0".ljust(SIZES[group], b"\0")


@pytest.mark.parametrize(
    "on", ["model", *(pytest.param(on, marks=pytest.mark.slow) for on in ("rtl", "x86-64"))]
)
def test_the_drand_beacons_hold_for_their_own_round_alone(on):
    for beacon in public_json("drand/beacons.json"):
        pk, sig, previous = (
            bytes.fromhex(beacon[name])
            for name in ("public_key", "signature", "previous_signature")
        )
        for later in (0, 1):
            message = sha256(previous + (beacon["round"] + later).to_bytes(8)).digest()
            assert bls_verify(pk, sig, message, dst=beacon["dst"], on=on).result == (not later)


@KEYS_IN_EITHER
def test_a_signature_holds_for_its_own_key_and_message_in_the_same_cycles(keys):
    sig = sign(keys, [(7, b"a")])
    results = [
        verify(keys, [7], sig, b"a"),
        verify(keys, [8], sig, b"a"),
        verify(keys, [7], sig, b"b"),
        verify(keys, [7], flipped(sig, 0x20), b"a"),
    ]
    assert list(map(bool, results)) == [True, False, False, False]
    assert len({result.cycles for result in results}) == 1
    assert not verify(keys, [7], infinity(OTHER[keys]), b"a")


@KEYS_IN_EITHER
def test_an_aggregate_pairs_each_key_with_its_message(keys):
    secrets, messages = [2, 3, 4, 5, 6], [b"a", b"b", b"a", b"a", b"b"]
    sig = sign(keys, zip(secrets, messages, strict=True))
    assert verify(keys, secrets, sig, messages)
    assert not verify(keys, secrets[::-1], sig, messages)


@KEYS_IN_EITHER
def test_keys_that_share_a_message_are_added_unless_they_cancel(keys):
    sig = sign(keys, [(2, b"a"), (2, b"a"), (3, b"a")])
    shared = verify(keys, [2, 2, 3], sig, b"a")
    assert shared.result
    assert shared == verify(keys, [2, 2, 3], sig, [b"a"] * 3)
    assert not verify(keys, [2, 3], sig, b"a")
    for secrets, messages, signed in (
        ([2, BLS.r - 2], b"a", infinity(OTHER[keys])),
        ([2, BLS.r - 2], [b"a", b"a"], infinity(OTHER[keys])),
        ([2, 5, BLS.r - 2], [b"a", b"b", b"a"], sign(keys, [(5, b"b")])),
    ):
        cancelled = verify(keys, secrets, signed, messages)
        assert (cancelled.result, cancelled.reason) == (False, "the keys add up to infinity")


@pytest.mark.parametrize(
    "dst",
    [
        "MYAPP-V1",
        "MY_POP_APP",
        tag("g2", "NUL")[:-1],
        tag("g2", "AUG:v2"),
        tag("g2", "NUL_POP"),
        tag("g2").replace("BLS_SIG", "BLS_POP"),
    ],
)
def test_a_rogue_key_forges_nothing_unless_the_tag_promises_proofs(dst):
    honest, rogue = key("g2", 2), key("g2", 5 - 2)
    forged = PACK["g1"](ecc.multiply(hashed("g2", b"a", dst), 5))
    for messages in (b"a", [b"a", b"a"]):
        assert not bls_verify([honest, rogue], forged, messages, dst=dst, on="model")


def test_a_signature_is_verified_by_the_suite_that_its_tag_names():
    dst = tag("g2").replace("SHA-256", "SHA-512")
    for function in (sha512, sha256):
        sig = PACK["g1"](ecc.multiply(hash_to_G1(b"a", dst.encode(), function), 7))
        verdict = bls_verify(key("g2", 7), sig, b"a", dst=dst, on="model")
        assert verdict.result == (function is sha512)


@KEYS_IN_EITHER
@pytest.mark.parametrize("named", [True, False])
def test_a_key_may_be_uncompressed_and_a_signature_may_not(keys, named):
    dst = tag(keys, "AUG") if named else "mine_AUG"
    sig = PACK[OTHER[keys]](ecc.multiply(hashed(keys, key(keys, 3) + b"a", dst), 3))
    assert bls_verify(uncompressed(keys, 3), sig, b"a", dst=dst, on="model")
    for group in SIZES:
        data = uncompressed(group, 1)
        cause = f"{len(data)} bytes: an uncompressed point of {group.upper()}; give its compressed"
        with pytest.raises(InputError, match=f"^sig: {cause} form, of {SIZES[group]} bytes"):
            bls_verify(key(keys, 1), data, b"", dst=dst, on="model")


def test_the_basic_scheme_needs_distinct_messages():
    assert verify("g2", [2, 3], sign("g2", [(2, b"a"), (3, b"b")], "NUL"), [b"a", b"b"], "NUL")
    sig = sign("g2", [(2, b"a"), (3, b"a")], "NUL")
    for messages in (b"a", [b"a", b"a"]):
        verdict = verify("g2", [2, 3], sig, messages, "NUL")
        assert not verdict
        assert "repeats" in verdict.reason


def test_the_augmented_scheme_hashes_each_key_with_the_message():
    scheme = G2MessageAugmentation
    sig = scheme.Aggregate([scheme.Sign(secret, b"a") for secret in (2, 3)])
    assert verify("g1", [2, 3], sig, b"a", "AUG")


def with_x(*coefficients):
    return flipped(b"".join(number.to_bytes(48) for number in coefficients), 0x80)


def bad_points(group):
    """(the bytes, the cause)"""
    good, high = key(group, 1), [1] * (group == "g2")
    b, surface = (BLS.twist_b, "twist") if high else (BLS.field(BLS.b), "curve")
    on_curve = {n: bool(square_root(BLS.field(n, *high) ** 3 + b)) for n in range(1, 12)}
    off, on = (next(n for n in count(1) if on_curve[n] == wanted) for wanted in (False, True))
    yield good[:-1], f"{SIZES[group] - 1} bytes"
    yield flipped(good, 0x80), "wrong flags"
    yield flipped(infinity(group), 0x80), "wrong flags"
    yield flipped(good, 0x40), "the flag for infinity is set, but so are stray bits"
    yield flipped(infinity(group), 0x20), "the flag for infinity"
    yield infinity(group)[:-1] + b"\1", "the flag for infinity"
    yield with_x(*high, BLS.p), "out of range"
    yield with_x(*high, off), f"not on the {surface}"
    yield with_x(*high, on), f"on the {surface}, but outside the subgroup"
    if high:
        yield with_x(BLS.p, 1), "out of range"
        yield with_x(1, 1 << 383), "out of range"
    else:
        yield with_x(0), "on the curve, but outside the subgroup"  # of order three


@KEYS_IN_EITHER
def test_a_bad_point_is_refused_by_name(keys):
    good, sig, choices = key(keys, 1), key(OTHER[keys], 1), {"dst": tag(keys), "on": "model"}
    for data, cause in [*bad_points(keys), (infinity(keys), "the point at infinity")]:
        with pytest.raises(InputError, match=rf"^pk\[1\]: {cause}"):
            bls_verify([good, data, good], sig, b"", **choices)
    for data, cause in [*bad_points(OTHER[keys]), (good, f"{len(good)} bytes")]:
        with pytest.raises(InputError, match=f"^sig: {cause}"):
            bls_verify(good, data, b"", **choices)


def test_no_validate_calls_a_signature_outside_its_subgroup_false_alone_and_in_a_batch():
    given, choices = {"pk": key("g2", 1), "sig": with_x(0), "message": b""}, {"dst": tag("g2")}
    for verify in (partial(bls_verify, **given), partial(bls_verify_batch, [given])):
        verdict = verify(**choices, on="model", validate=False)
        assert not verdict and "outside the subgroup" in verdict.reason
        with pytest.raises(InputError, match="outside the subgroup"):
            verify(**choices, on="model", trusted_keys=True)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"pk": []}, "pk: 0 given"),
        ({"pk": [b""] * 4097}, "pk: 4097 given; expected 1 to 4096"),
        ({"pk": bytes(64)}, "pk: 64 bytes; a compressed key on bls12-381 has 48 in G1, or 96"),
        ({"message": [b"a", b"b"]}, "message: expected one for each key"),
        ({"sig": "c0"}, "sig: the text 'c0'; expected bytes"),
        ({"dst": b""}, "dst: empty"),
        ({"dst": tag("g2")}, "pk: 48 bytes, as in g1; the tag names g1 for signatures"),
        ({"dst": tag("g1"), "curve": "bn254"}, "dst: names the curve bls12-381, but --curve"),
        ({"dst": tag("g1").replace("381", "461")}, "dst: names the curve 'BLS12461'"),
        ({"dst": tag("g1").replace("SSWU", "SVDW")}, "dst: names the map 'SVDW'"),
        ({"curve": ""}, "unknown curve"),
    ],
)
def test_a_bad_argument_is_refused(given, cause):
    usual = {"pk": key("g1", 1), "sig": key("g2", 1), "message": b"", "dst": "mine"}
    with pytest.raises(InputError, match=f"^{cause}"):
        bls_verify(**usual | given, on="model")


def test_the_command_gives_the_verdict_as_its_status(capsys):
    keys = [part for secret in (2, 3) for part in ("--pk", "0x" + key("g2", secret).hex().upper())]
    sig = sign("g2", [(2, b"a"), (3, b"b")], "NUL").hex()
    usual = ["bls-verify", *keys, "--sig", sig, "--dst", tag("g2", "NUL"), "--on", "model"]
    assert main([*usual, "--message", "61", "--message", "62", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["result"], printed["curve"]) == (True, "bls12-381")
    assert main([*usual, "--message", "61"]) == 1
    assert "reason  a message repeats" in capsys.readouterr().out
    assert main([*usual, "--message", "61", "--message", "hello"]) == 2
    assert "message[1]: not hex" in capsys.readouterr().err
    assert main([*usual, "--message", "61", "--message", "62", "--sig", sig]) == 2
    assert "give one --sig" in capsys.readouterr().err
