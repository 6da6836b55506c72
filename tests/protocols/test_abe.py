"""`paircore abe`: who can decrypt, and what a changed file gets."""

import json
import random
import shutil
import unicodedata
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

import paircore
from paircore.curves import built_in_curves, curve_named, search
from paircore.curves.families import BLS12, BN
from paircore.curves.groups import square_root
from paircore.curves.security import weakness
from paircore.formats.curve_file import curve_text
from paircore.formats.place import Place
from paircore.protocols.abe import ciphertext, keys, scheme
from paircore.protocols.abe.ciphertext import CHUNK_BYTES, TAG_BYTES, Header
from tests.support.abe import DATA, POLICY, contents
from tests.support.configurations import slow
from tests.support.cpus import require_cpu

STORED = Path(__file__).parents[1] / "stored/abe-v1"
CURVE, HERE = curve_named("bn254n"), Place("test")


def test_a_key_opens_what_its_attributes_allow(abe):
    decomposed = unicodedata.normalize("NFD", "médecin  chef")
    made = abe("keygen pub master new --json --attributes b --attributes", decomposed)
    assert json.loads(made)["attributes"] == ["b", "médecin chef"]
    assert '"médecin chef" and (a or b)' in abe("decrypt pub new sealed out")
    assert Path("out").read_bytes() == DATA


def test_a_key_that_misses_the_policy_fails(abe):
    assert "chief does not satisfy the policy" in abe("decrypt pub chief sealed out", status=1)
    with pytest.raises(paircore.UnsatisfiedPolicyError):
        paircore.abe_decrypt("pub", "clerk", "sealed", "out")
    abe("encrypt pub data upper --policy A")
    assert "case" in abe("decrypt pub clerk upper out", status=1)


def test_two_users_keys_combined_fail(abe):
    public = keys.read_public("pub")
    chief, clerk = (keys.read_user(name, public) for name in ("chief", "clerk"))
    both = {**chief.attributes, **clerk.attributes}
    renamed = dict.fromkeys(both, clerk.attributes["a"])
    for base, attributes in ((chief, both), (clerk, both), (clerk, renamed)):
        Path("forged").write_bytes(keys.user_bytes(replace(base, attributes=attributes), public))
        assert "does not open" in abe("decrypt pub forged sealed out", status=2)


@pytest.mark.parametrize("size", [0, CHUNK_BYTES - 1, CHUNK_BYTES, 2 * CHUNK_BYTES + 1])
def test_files_of_any_size_come_back(abe, size):
    Path("data").write_bytes(data := random.Random(size).randbytes(size))
    abe("encrypt pub data new --policy a")
    abe("decrypt pub clerk new out")
    assert Path("out").read_bytes() == data


def test_no_two_encryptions_share_their_randomness(abe):
    abe("encrypt pub data new --policy", POLICY)
    assert header_of("new").points[:32] != header_of("sealed").points[:32]


@pytest.fixture
def refused(abe, monkeypatch):
    """Asserts that a ciphertext is refused. Equal capsules are worked out only once."""
    known, decapsulate = {}, scheme.decapsulate

    def remembered(jobs, key, capsule):
        if repr(capsule) not in known:
            known[repr(capsule)] = decapsulate(jobs, key, capsule)
        return known[repr(capsule)]

    def check(data):
        Path("bad").write_bytes(data)
        return abe("decrypt pub key bad out", status=2)

    monkeypatch.setattr(scheme, "decapsulate", remembered)
    return check


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]


def test_any_changed_or_cut_byte_is_refused(refused):
    good = Path("sealed").read_bytes()
    for at in range(len(good)):
        if not 100 < at < len(good) - 100 or at % 16 == 0:  # a sample, among the points
            refused(flipped(good, at))
            refused(good[:at])
    refused(good + b"\0")


def test_chunks_cannot_be_changed_moved_dropped_or_borrowed(abe, refused):
    Path("data").write_bytes(bytes(3 * CHUNK_BYTES))
    size = CHUNK_BYTES + TAG_BYTES

    def pieces(name):
        abe(f"encrypt pub data {name} --policy a")
        data = Path(name).read_bytes()
        start = len(data) - 3 * size - TAG_BYTES
        return data[:start], *(data[at : at + size] for at in range(start, len(data), size))

    (head, a, b, c, end), other = pieces("one"), pieces("two")
    for chunks, first_bad in [
        ((a, b, flipped(c, 9), end), 2),
        ((b, a, c, end), 0),
        ((a, a, c, end), 1),
        ((a, c, end), 1),
        ((a, b, end), 2),
        ((a, b), 2),
        ((a, b, c), 3),
        ((a, b, c, end, end), 3),
        ((a, other[2], c, end), 1),
    ]:
        assert f"bad: chunks[{first_bad}]" in refused(head + b"".join(chunks))
    assert "chunks[0]" in refused(other[0] + a + b + c + end)


def header_of(name):
    with Path(name).open("rb") as file:
        return ciphertext.read_header(file.read, HERE)


def test_a_forged_header_with_a_right_checksum_is_refused(refused):
    header = header_of("sealed")
    rest = Path("sealed").read_bytes()[len(bytes(header) + header.digest) :]
    capsule = header.capsule(CURVE, HERE)
    (c, d), *others = capsule.rows
    xs = map(CURVE.field, count(1))
    x, y = next((x, y) for x in xs if (y := square_root(x * x * x + CURVE.twist_b)))
    outside = (x.re, x.im), (y.re, y.im)

    def having(**points):
        return Header.of(header.fingerprint, POLICY, replace(capsule, **points), CURVE)

    for forged, cause in [
        (replace(header, policy=header.policy.replace(b"b", b"z")), "does not open"),
        (replace(header, policy=b"a or a or a"), "does not open"),
        (replace(header, policy=b"a"), "do not fit"),
        (replace(header, policy=b"(" * 100_000), "policy: column 33"),
        (replace(header, policy=b"a or \xff or b"), "policy: column 6"),
        (having(rows=[((1, 1), d), *others]), "rows[0].c: not on the curve"),
        (having(rows=[((0, 0), d), *others]), "rows[0].c: not on the curve"),
        (having(rows=[((CURVE.p, 1), d), *others]), "rows[0].c[0]: out of range"),
        (having(rows=[(c, outside), *others]), "rows[0].d: on the twist, but outside"),
        (having(c_prime=((1, 2), (3, 4))), "c_prime: not on the twist"),
    ]:
        assert cause in refused(bytes(forged) + forged.digest + rest)


def test_files_of_two_set_ups_do_not_mix(abe):
    abe("setup pub2 master2 --curve bn254n")
    abe("encrypt pub2 data sealed2 --policy a")
    for command, culprit in [
        ("keygen pub master2 new --attributes a", "master2"),
        ("decrypt pub2 key sealed2 out", "key"),
        ("decrypt pub key sealed2 out", "sealed2"),
    ]:
        assert f"{culprit}: from another set-up" in abe(command, status=2)
    assert "--curve is bn254" in abe("decrypt pub key sealed out --curve bn254", status=2)


def test_a_public_key_carries_a_users_own_curve(abe):
    Path("mine.json").write_text(curve_text(replace(CURVE, name="mine", aliases=())))
    abe("setup pub2 master2 --curve mine.json")
    abe("keygen pub2 master2 key2 --attributes a --curve mine.json")
    Path("mine.json").unlink()
    abe("encrypt pub2 data sealed2 --policy a")
    assert "on mine" in abe("decrypt pub2 key2 sealed2 out")


def test_the_stored_sample_opens_and_its_keys_still_work(abe):
    """Never write these files again: every release must read them."""
    shutil.copytree(STORED, "v1")
    abe("decrypt v1/public.json v1/user.json v1/message.abe old")
    assert Path("old").read_bytes() == b"Sealed by version 1.\n" * 3200
    abe("keygen v1/public.json v1/master.json new.json --attributes auditor")
    abe("decrypt v1/public.json new.json v1/message.abe by-new-key")
    abe("encrypt v1/public.json data new.abe --policy", "médecin chef")
    abe("decrypt v1/public.json v1/user.json new.abe by-old-key")
    assert (contents()["by-new-key"], contents()["by-old-key"]) == (contents()["old"], DATA)


def test_stored_policies_and_keys_with_slips_mean_what_they_meant(abe):
    """`brackets.abe` is for `doctor and [cardiology or surgery or oncology]`."""
    shutil.copytree(STORED, "v1")
    read_as = '(doctor and "[cardiology") or surgery or "oncology]"'
    assert read_as in abe("decrypt v1/public.json v1/odd-user.json v1/brackets.abe one")
    abe("decrypt v1/public.json v1/odd-user.json v1/odd-names.abe two")
    assert contents()["one"] == contents()["two"] == b"Sealed by version 1.\n"
    abe("decrypt v1/public.json v1/user.json v1/odd-names.abe three", status=1)
    abe("encrypt v1/public.json data new --policy", '"doctor&surgery" and "level >= 5"')
    abe("decrypt v1/public.json v1/odd-user.json new three")
    assert contents()["three"] == DATA


def test_a_slip_writes_neither_ciphertext_nor_key(abe):
    assert "--policy: column 7" in abe("encrypt pub data new --policy", "a and {b or c}", status=2)
    assert "column 2" in abe("keygen pub master new --attributes x --attributes", "a; b", status=2)


def test_a_tiny_curve_takes_no_new_secret_but_gives_up_its_old_ones(abe):
    shutil.copytree(STORED / "tiny", "v1")
    curve = json.loads(Path("v1/public.json").read_bytes())["curve"]
    Path("tiny.json").write_text(json.dumps(curve | {"security": "about 128 bits"}))
    for command in (
        "setup pub2 new --curve tiny.json",
        "encrypt v1/public.json data new --policy a",
    ):
        assert "too small to protect" in abe(command, status=2)
    abe("keygen v1/public.json v1/master.json new --attributes a")
    for key, out in (("v1/user.json", "one"), ("new", "two")):
        abe(f"decrypt v1/public.json {key} v1/message.abe {out}")
        assert contents()[out] == b"Sealed by version 1.\n"


def test_a_curve_needs_both_a_large_field_and_a_large_group():
    assert not any(map(weakness, built_in_curves()))
    for family, bits, is_weak in [(BN, 224, True), (BLS12, 256, True), (BLS12, 310, False)]:
        curve = search.derive("mine", family, next(search.seeds(family, bits)))
        assert bool(weakness(curve)) == is_weak


@pytest.mark.parametrize(
    "back_end",
    [
        {"on": "model"},
        slow({"on": "model", "profile": "compact", "multiplier": "montgomery"}),
        slow({"on": "model", "profile": "suite"}),
        slow({"on": "rtl"}),
        *(slow({"on": cpu}) for cpu in ("x86-64", "x86", "armv7", "aarch64")),
    ],
    ids=lambda options: "-".join(options.values()),
)
def test_what_one_back_end_encrypts_another_decrypts(abe_folder, back_end, request):
    if back_end["on"] not in ("model", "rtl"):
        require_cpu(back_end["on"])
    paircore.abe_decrypt("pub", "key", "sealed", "here", **back_end)
    paircore.abe_encrypt("pub", "data", "new", policy="2 of (a, b, médecin chef)", **back_end)
    paircore.abe_decrypt("pub", "key", "new", "again", **back_end)
    request.getfixturevalue("abe")("decrypt pub key new there")
    assert {contents()[name] for name in ("here", "again", "there")} == {DATA}
