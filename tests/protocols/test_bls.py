"""Making keys, signatures and proofs, and verifying many at once, against py_ecc and blspy."""

import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest
from py_ecc import bls as reference
from py_ecc import optimized_bls12_381 as ecc

import paircore
from paircore import InputError
from paircore.cli import main
from paircore.curves import curve_named
from tests.support.configurations import slow
from tests.support.public_vectors import public_json
from tests.support.signatures import OTHER, PACK, hashed, key, sign, tag, uncompressed, unpacked

R = curve_named("bls12-381").r
SECRET = int.from_bytes(sha256(b"secret").digest()) % R
SCALAR = SECRET.to_bytes(32)
STORED = Path(__file__).parents[1] / "stored"
STORED_KEY = STORED / "bls-key-v1.json"
MODEL = {"on": "model"}
KEYS_IN_EITHER = pytest.mark.parametrize("keys", ["g1", slow("g2")])
OUTSIDER = b"\x80".ljust(48, b"\0")  # of order three


def command(capsys, *arguments, status=0):
    assert main([*map(str, arguments), "--on", "model", "--json"]) == status
    printed = capsys.readouterr()
    return json.loads(printed.out) if status < 2 else printed.err


@pytest.mark.parametrize("scheme", ["NUL", "AUG", "POP"])
@pytest.mark.parametrize("keys", ["g1", "g2"])
def test_a_signature_is_py_eccs(keys, scheme):
    signed = paircore.bls_sign(SCALAR, b"abc", dst=tag(keys, scheme), **MODEL)
    assert signed.pk == key(keys, SECRET)
    assert signed.sig == sign(keys, [(SECRET, signed.pk * (scheme == "AUG") + b"abc")], scheme)


@pytest.mark.parametrize("on", ["model", slow("x86-64"), slow("rtl")])
def test_signatures_proofs_and_aggregates_are_blspys(on):
    blspy = pytest.importorskip("blspy")
    secret, other = (blspy.PrivateKey.from_bytes(k.to_bytes(32)) for k in (SECRET, 5))
    pks, messages = [bytes(k.get_g1()) for k in (secret, other)], [b"a", b"b"]
    schemes = {"NUL": blspy.BasicSchemeMPL, "AUG": blspy.AugSchemeMPL, "POP": blspy.PopSchemeMPL}
    for name, scheme in schemes.items():
        theirs, choices = [*map(scheme.sign, (secret, other), messages)], {"dst": tag("g1", name)}
        assert paircore.bls_sign(SCALAR, b"a", **choices, on=on).sig == bytes(theirs[0])
        total = paircore.bls_aggregate(sig=[*map(bytes, theirs)], on=on).sig
        assert total == bytes(scheme.aggregate(theirs))
        assert paircore.bls_verify(pks, total, messages, **choices, on=on)
    assert paircore.bls_prove(SCALAR, on=on).proof == bytes(blspy.PopSchemeMPL.pop_prove(secret))


def test_a_secret_key_never_changes_the_cycles():
    keys = (k.to_bytes(32) for k in (1, 2, SECRET, R - 1))
    assert len({paircore.bls_sign(k, b"", dst=tag("g2"), **MODEL).cycles for k in keys}) == 1


@pytest.mark.parametrize("size", [32, 100])
def test_a_key_comes_from_its_seed_as_in_py_ecc(size, tmp_path):
    seed = bytes(range(size))
    made = paircore.bls_keygen(tmp_path / "key", seed=seed, **MODEL)
    secret = reference.G2Basic.KeyGen(seed)
    assert json.loads((tmp_path / "key").read_text())["secret"] == f"{secret:064x}"
    assert made.pk == key("g1", secret)


def test_a_short_seed_makes_no_key(tmp_path):
    with pytest.raises(InputError, match=r"^seed: 31 bytes"):
        paircore.bls_keygen(tmp_path / "key", seed=bytes(31), **MODEL)
    assert not [*tmp_path.iterdir()]


def test_a_key_file_is_new_and_private_and_never_replaced(tmp_path, capsys):
    first, second = (command(capsys, "bls-keygen", tmp_path / name)["pk"] for name in "ab")
    path, before = tmp_path / "a", (tmp_path / "a").read_bytes()
    assert first != second and path.stat().st_mode & 0o777 == 0o600
    assert "holds a key" in command(capsys, "bls-keygen", path, status=2)
    assert path.read_bytes() == before
    claim = "--message", "61", "--dst", tag("g1")
    signed = command(capsys, "bls-sign", "--key", path, *claim)
    assert command(capsys, "bls-verify", "--pk", first, "--sig", signed["sig"], *claim)["result"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_stored_key_and_a_bare_scalar_sign_alike(encoding, tmp_path):
    stored = json.loads(STORED_KEY.read_text())
    (tmp_path / "key").write_text(f" 0x{stored['secret'].upper()}\r\n", encoding)
    for path in (STORED_KEY, tmp_path / "key"):
        signed = paircore.bls_sign(path, b"a", dst=tag("g1"), **MODEL)
        assert signed.sig == sign("g1", [(int(stored["secret"], 16), b"a")])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("00" * 32, "out of range"),
        (f"{R:064x}", "out of range"),
        (SCALAR.hex()[2:], "31 bytes; a secret key on bls12-381 has 32"),
        ("z" + SCALAR.hex(), "not hex"),
        ({"secret": SCALAR.hex()}, "pk: does not belong to the secret"),
        ({"secret": SECRET}, "secret: an integer; expected hex"),
        ({"version": 2}, "version: '2'; expected 1"),
        ({"format": "paircore-abe-user-key"}, "format: the text"),
        ({"curve": "bn254"}, "curve: bn254, but the curve in use is bls12-381"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_key_file_is_refused_without_showing_the_secret(change, cause, tmp_path):
    stored, path = json.loads(STORED_KEY.read_text()), tmp_path / "key"
    path.write_text(change if isinstance(change, str) else json.dumps(stored | change))
    with pytest.raises(InputError, match=f"key: {cause}") as refusal:
        paircore.bls_sign(path, b"", dst=tag("g1"), **MODEL)
    assert SCALAR.hex()[8:20] not in str(refusal.value)


def test_a_key_in_another_form_is_not_shown(tmp_path, capsys):
    def refusal(key):
        return command(capsys, "bls-prove", "--key", key, status=2).removeprefix("paircore: ")

    path = tmp_path / "key"
    for raw in (SCALAR, b"{" + SCALAR[1:]):
        path.write_bytes(raw)
        assert refusal(path).endswith("a key file has the scalar as big-endian hex, or is JSON\n")
    path.write_bytes(b64encode(b"\x64" + SCALAR[1:]))
    assert refusal(path) == f"{path}: not hex after 0 digits: 'Z'\n"
    assert refusal(SCALAR.hex()).startswith("key: looks like the secret itself")


def test_a_secret_key_reaches_the_simulator_through_no_file(tmp_path, monkeypatch):
    signed = paircore.bls_sign(SCALAR, b"a", dst=tag("g1"), **MODEL)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "missing"))
    assert paircore.bls_sign(SCALAR, b"a", dst=tag("g1"), **MODEL) == signed


@KEYS_IN_EITHER
def test_a_proof_holds_for_its_own_key_and_is_no_signature(keys, tmp_path, capsys):
    pk = command(capsys, "bls-keygen", tmp_path / "key", "--group", keys)["pk"]
    proof = command(capsys, "bls-prove", "--key", tmp_path / "key")["proof"]
    signed = command(
        capsys, "bls-sign", "--key", tmp_path / "key", "--message", pk, "--dst", tag(keys)
    )
    for given, status in [
        ((pk, proof), 0),
        ((key(keys, 2).hex(), proof), 1),
        ((pk, signed["sig"]), 1),
    ]:
        command(capsys, "bls-check-proof", "--pk", given[0], "--proof", given[1], status=status)
    refusal = command(capsys, "bls-prove", "--key", tmp_path / "key", "--dst", tag(keys), status=2)
    assert "is a tag for signatures" in refusal


def test_the_command_aggregates_keys_or_signatures(capsys):
    for option, group in [("pk", "g1"), ("pk", "g2"), ("sig", "g1"), ("sig", "g2")]:
        a, b, c = (key(group, k).hex() for k in (2, 3, 5))
        assert command(capsys, "bls-aggregate", f"--{option}", a, f"--{option}", b)[option] == c
    assert command(capsys, "bls-aggregate", "--sig", a, b)["sig"] == c
    assert "either" in command(capsys, "bls-aggregate", "--sig", a, "--pk", b, status=2)
    cancelling = "--pk", a, key("g2", R - 2).hex()
    assert "add up to infinity" in command(capsys, "bls-aggregate", *cancelling, status=2)
    for option in ("--trusted-keys", "--no-validate"):
        assert f"out {option}" in command(capsys, "bls-aggregate", "--sig", a, option, status=2)


@pytest.mark.parametrize("form", ['["{}", "0x{}"]', "\ufeff{}\r\n\ufeff{}\r\n", "{};\n\n{} # b, c"])
def test_keys_come_from_a_list_in_any_layout(form, tmp_path):
    path = tmp_path / "keys"
    path.write_text(form.format(key("g1", 2).hex(), key("g1", 3).hex()), "utf-8")
    assert paircore.bls_aggregate(pk=path, **MODEL).pk == key("g1", 5)
    path.write_text(form.format(key("g1", 2).hex(), key("g1", R - 2).hex()), "utf-8")
    with pytest.raises(InputError, match="/keys: the keys add up to infinity"):
        paircore.bls_aggregate(pk=path, **MODEL)


def test_a_nonuniform_suite_signs_and_verifies():
    dst = tag("g1").replace("_RO_", "_NU_")
    x, y = paircore.hash_to_curve(b"a", group="g2", dst=dst, **MODEL).point
    signed = paircore.bls_sign(SCALAR, b"a", dst=dst, **MODEL)
    assert signed.sig == PACK["g2"](ecc.multiply((ecc.FQ2(x), ecc.FQ2(y), ecc.FQ2.one()), SECRET))
    for message in (b"a", b"b"):
        verdict = paircore.bls_verify(signed.pk, signed.sig, message, dst=dst, **MODEL)
        assert verdict.result == (message == b"a")
    with pytest.raises(InputError, match=r"^dst: names a _NU_ suite"):
        paircore.bls_verify_batch(STORED / "bls-batch.json", dst=dst, **MODEL)


def test_a_file_of_keys_names_a_bad_line_unless_its_keys_are_trusted(tmp_path, capsys):
    claim = "--message", "61", "--dst", tag("g1"), "--sig", sign("g1", [(9, b"a")]).hex()
    checked, trusted = (
        command(capsys, "bls-verify", "--keys", STORED / "bls-keys.txt", *claim, *more)
        for more in ([], ["--trusted-keys"])
    )
    assert checked["result"] and trusted["result"] and trusted["cycles"] < checked["cycles"]
    (tmp_path / "keys").write_text(f"{key('g1', 9).hex()}\n\n{OUTSIDER.hex()}\n")
    refusal = command(capsys, "bls-verify", "--keys", tmp_path / "keys", *claim, status=2)
    assert "keys: line 3: on the curve, but outside the subgroup" in refusal


def test_trusted_keys_leave_the_signature_checked():
    with pytest.raises(InputError, match=r"^sig: on the curve, but outside"):
        paircore.bls_verify(key("g2", 1), OUTSIDER, b"", dst=tag("g2"), trusted_keys=True, **MODEL)


def test_a_trusted_key_that_is_off_the_curve_is_the_one_blamed():
    good = uncompressed("g2", 1)
    keys = [good, good[:-1] + bytes([good[-1] ^ 1]), good]
    claim = keys, sign("g2", [(1, b"")]), b""
    with pytest.raises(InputError, match=r"^pk\[1\]: not on the twist"):
        paircore.bls_verify(*claim, dst=tag("g2"), trusted_keys=True, **MODEL)


def test_512_trusted_keys_cost_less_than_a_second_signature():
    points = [ecc.G1]
    while len(points) < 512:
        points.append(ecc.add(points[-1], ecc.G1))
    sig, choices = sign("g1", [(512 * 513 // 2, b"a")]), {"dst": tag("g1"), **MODEL}
    many = paircore.bls_verify([*map(unpacked, points)], sig, b"a", trusted_keys=True, **choices)
    assert many and many.cycles < 2 * paircore.bls_verify(key("g1", 1), sig, b"a", **choices).cycles


def test_a_bad_point_is_refused_even_where_the_claim_is_false():
    good = key("g1", 2)
    for scheme, messages in [("NUL", b"a"), ("NUL", [b"a"] * 3), ("POP", [b"a", b"a", b"b"])]:
        pks = [good, key("g1", R - 2), OUTSIDER]
        with pytest.raises(InputError, match=r"^pk\[2\]: on the curve"):
            paircore.bls_verify(pks, key("g2", 1), messages, dst=tag("g1", scheme), **MODEL)


def batch_of(keys, signed):
    return [{"pk": key(keys, k), "message": m, "sig": sign(keys, [(k, m)])} for k, m in signed]


@KEYS_IN_EITHER
@pytest.mark.parametrize("on", ["model", slow("x86-64")])
def test_a_batch_holds_only_if_each_signature_does(keys, on):
    def holds(batch):
        return paircore.bls_verify_batch(batch, dst=tag(keys), on=on).result

    batch = batch_of(keys, [(2, b"a"), (3, b"a"), (4, b"b")])
    batch[2]["pk"] = uncompressed(keys, 4)
    assert holds(batch)
    cancelling = [
        {**x, "sig": sign(keys, [(k, b"a")])} for x, k in zip(batch, (1, 4), strict=False)
    ]
    assert not holds([*cancelling, batch[2]])
    outsider = {"g1": OUTSIDER, "g2": b"\x80".ljust(95, b"\0") + b"\2"}
    for name, group in (("pk", keys), ("sig", OTHER[keys])):
        with pytest.raises(InputError, match=rf"^batch: \[1\].{name}: on the .*, but outside"):
            holds([batch[0], {**batch[1], name: outsider[group]}, batch[2]])


def test_a_batch_of_augmented_signatures_hashes_each_key():
    pk, dst = key("g1", 2), tag("g1", "AUG")
    sig = PACK["g2"](ecc.multiply(hashed("g1", pk + b"a", dst), 2))
    assert paircore.bls_verify_batch([{"pk": pk, "message": b"a", "sig": sig}], dst=dst, **MODEL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[]", "signatures: 0 given"),
        ("{}", "an object; expected a list"),
        ('[{"pk": "", "message": ""}]', "[0].sig: missing"),
        ('[{"pk": "", "message": 61, "sig": ""}]', "[0].message: an integer"),
    ],
)
def test_the_command_takes_a_batch_from_a_file(text, cause, tmp_path, capsys):
    usual = "bls-verify", "--dst", tag("g1"), "--batch"
    assert command(capsys, *usual, STORED / "bls-batch.json")["result"]
    (tmp_path / "batch").write_text(text)
    assert f"batch: {cause}" in command(capsys, *usual, tmp_path / "batch", status=2)
    assert "has its own" in command(capsys, *usual, tmp_path / "batch", "--sig", "00", status=2)


def as_bytes(value):
    if isinstance(value, dict):
        return {name: as_bytes(each) for name, each in value.items()}
    if isinstance(value, list):
        return [*map(as_bytes, value)]
    return bytes.fromhex(value.removeprefix("0x")) if isinstance(value, str) else value


def verified(keys, messages):
    return lambda x, **where: (
        paircore.bls_verify(x[keys], x["signature"], x[messages], dst=tag("g1"), **where).result
    )


def batch_verified(given, **where):
    rows = zip(given["pubkeys"], given["messages"], given["signatures"], strict=True)
    batch = [{"pk": pk, "message": message, "sig": sig} for pk, message, sig in rows]
    return paircore.bls_verify_batch(batch, dst=tag("g1"), **where).result


def deserialised(name, group):
    """The vectors take only the compressed form."""
    return lambda x, **where: paircore.compress(x[name], group=group, **where).point == x[name]


HANDLERS = {
    "sign": lambda x, **where: (
        paircore.bls_sign(x["privkey"], x["message"], dst=tag("g1"), **where).sig
    ),
    "aggregate": lambda given, **where: paircore.bls_aggregate(sig=given, **where).sig,
    "verify": verified("pubkey", "message"),
    "aggregate_verify": verified("pubkeys", "messages"),
    "fast_aggregate_verify": verified("pubkeys", "message"),
    "batch_verify": batch_verified,
    "deserialization_G1": deserialised("pubkey", "g1"),
    "deserialization_G2": deserialised("signature", "g2"),
}


@pytest.mark.parametrize("name", HANDLERS)
@pytest.mark.parametrize(
    ("on", "profile"),
    [("model", None), slow("model", "hardened"), slow("x86-64", None), slow("rtl", None)],
)
def test_ethereums_vectors_hold(name, on, profile):
    """They do not tell a refusal from false. The RTL runs a sample."""
    for case in public_json(f"bls/{name}.json")[:: 4 if on == "rtl" else 1]:
        try:
            outcome = HANDLERS[name](as_bytes(case["input"]), on=on, profile=profile)
        except InputError:
            outcome = None
        assert (outcome or None) == (as_bytes(case["output"]) or None), case["name"]
