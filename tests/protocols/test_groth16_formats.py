"""Groth16 from gnark and arkworks, and under a prepared key."""

import json
from itertools import product

import pytest

from paircore import InputError, groth16, groth16_prepare
from paircore.cli import main
from paircore.curves import curve_named
from tests.support.configurations import slow
from tests.support.proof_formats import Binary, gnark_json
from tests.support.proofs import forged
from tests.support.public_vectors import public_json, public_path
from tests.support.vectors import vectors

CURVES = ["bn254", "bls12-381", slow("bls12-377")]
FORMS = [(format, compressed) for format in ("gnark", "arkworks") for compressed in (True, False)]
FILES = ("vk", "proof", "public")
NOWHERE = [["0", "0"], ["1", "0"], ["0", "0"]]


def case(name):
    """It has a point at infinity, and the largest input."""
    return forged(name, [curve_named(name).r - 1, 4, 2**200], [3, 5, 0, 7])


def outsiders():
    refused = {entry["name"]: entry["pairs"][0] for entry in vectors("bls12-381")["refused"]}
    p, q = refused["p of small order"]["p"], refused["q outside the subgroup"]["q"]
    return [*(int(n, 0) for n in p), 1], [*([int(n, 0) for n in c] for c in q), [1, 0]]


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize(("format", "compressed"), FORMS)
def test_a_binary_proof_holds_and_a_changed_one_does_not(format, compressed, name):
    key, proof, public = Binary(format, name, compressed).files(*case(name))
    choices = {"format": format, "on": "model", "curve": name if name == "bls12-377" else None}
    assert groth16(key, proof, public, **choices).curve == name
    assert groth16(key, proof, public[-96:], **choices)
    assert not groth16(key, proof, public[:-32] + bytes(32), **choices)


@pytest.mark.parametrize("name", CURVES)
def test_gnarks_json_is_known_by_its_keys_and_its_inputs_keep_their_order(name):
    key, proof, public = gnark_json(*case(name))
    assert groth16(key, proof, public, on="model")
    assert groth16(key, proof, public | {"Z": -1}, on="model")
    assert not groth16(key, proof, dict(reversed(public.items())), on="model")
    with pytest.raises(InputError, match=r"public: Inner\.A\[1\]: not below"):
        groth16(key, proof, public | {"Inner": {"A": [4, 2**256]}}, on="model")


def real_files(**wanted):
    """As gnark and arkworks wrote them."""
    for own in vectors("groth16")["cases"]:
        if wanted.items() <= own.items():
            yield own, [bytes.fromhex(x) if isinstance(x, str) else x for x in map(own.get, FILES)]


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("format", ["gnark", "arkworks"])
def test_the_libraries_own_files_hold(format, name):
    cases = list(real_files(format=format, curve=name, commitments=False))
    assert "uncompressed" in [own["form"] for own, _ in cases]
    for _, (key, proof, public) in cases:
        choices = {"format": format, "curve": name, "on": "model"}
        assert groth16(key, proof, public, **choices)
        assert not groth16(key, proof, [44, 5, 1], **choices)


@pytest.mark.parametrize("form", ["compressed", "uncompressed", "json"])
def test_gnarks_own_files_with_commitments_are_refused_by_name(form):
    ((_, (plain_key, *_)),) = real_files(
        format="gnark", curve="bn254", form=form, commitments=False
    )
    ((_, (key, *rest)),) = real_files(form=form, commitments=True)
    for name, vk in (("vk", key), ("proof", plain_key)):
        with pytest.raises(InputError, match=f"^{name}: .*gnark's commitments"):
            groth16(vk, *rest, format="gnark", on="model")


def test_a_schema_finds_gnarks_inputs_by_name():
    key, proof, public = gnark_json(*forged("bn254", [3, 4]))
    public, schema = {"Y": 3, "Inner": {"A": [4]}}, {"Y": 0, "X": None, "Inner": {"A": [0]}}
    swapped = {"Inner": {"A": [3]}, "Y": 4}

    def verify(witness, **choices):
        return groth16(key, proof, witness, on="model", **choices)

    assert verify(dict(reversed(public.items())), order_from=schema).input_order is None
    assert verify(dict(reversed(public.items())), order_from=schema)
    assert not verify(swapped, order_from=schema)
    assert verify(swapped).input_order == ["Inner.A[0]", "Y"]
    assert verify({"X": None, "Inner": {"A": [3, 4]}}).input_order is None
    for witness, cause in (
        ({"Y": 3}, r"Inner\.A\[0\]: missing, but schema has it"),
        (public | {"X": 5}, "X: not a public input in schema"),
        ([3, 4], r"\[0\]: not a public input in schema"),
        ((3).to_bytes(32) + (4).to_bytes(32), "not a JSON witness from gnark"),
    ):
        with pytest.raises(InputError, match=f"^public: {cause}"):
            verify(witness, order_from=schema)


def test_the_command_says_when_a_witnesss_keys_gave_the_order(tmp_path, capsys):
    paths = [tmp_path / name for name in FILES]
    for path, document in zip(paths, gnark_json(*case("bn254")), strict=True):
        path.write_text(json.dumps(document))
    command = ["groth16", *map(str, paths), "--on", "model"]
    assert main(command) == 0
    assert "inputs  Z, Inner.A[0], Inner.A[1], in the file's order" in capsys.readouterr().out
    assert main([*command, "--order-from", str(paths[-1])]) == 0
    assert "inputs" not in capsys.readouterr().out


def test_every_ending_of_gnarks_files_is_read_and_commitments_are_refused_by_name():
    form = Binary("gnark", "bn254", True)
    key, proof, public = form.files(*case("bn254"))
    g1, g2, one = key[:32], key[64:128], form.count(1)
    for files in ((key[:-8], proof[:128]), (key[:-4] + g2 + g2, proof[:132] + bytes(64))):
        assert groth16(*files, public, format="gnark", on="model")
    own_key, own_proof, _ = gnark_json(*case("bn254"))
    point = own_proof["Ar"]
    for files in (
        (key[:-8] + one + bytes(4) + one + g2 + g2, proof),
        (key, proof[:128] + one + g1 + g1),
        (key, proof[:132] + g1),
        (own_key | {"PublicAndCommitmentCommitted": [[]]}, own_proof),
        (own_key, own_proof | {"Commitments": [point]}),
        (own_key, own_proof | {"CommitmentPok": point}),
    ):
        with pytest.raises(InputError, match="gnark's commitments"):
            groth16(*files, public, format="gnark", on="model")


@pytest.mark.parametrize(("format", "compressed"), FORMS)
def test_a_file_of_the_wrong_length_is_named(format, compressed):
    files = dict(zip(FILES, Binary(format, "bn254", compressed).files(*case("bn254")), strict=True))
    for name, data in files.items():
        for spoilt in (data[:-1], data + b"\0", data + bytes(96), b""):
            with pytest.raises(InputError, match=f"^{name}: ({len(spoilt)} bytes|0 public inputs)"):
                groth16(**files | {name: spoilt}, format=format, on="model")


@pytest.mark.slow
@pytest.mark.parametrize("compressed", [True, False])
def test_every_point_is_validated_and_named(compressed):
    form, (key, proof, public) = Binary("gnark", "bls12-381", compressed), case("bls12-381")
    p, q = outsiders()
    spoilt = {
        "Ar": (key, proof | {"pi_a": p}),
        "Bs": (key, proof | {"pi_b": q}),
        "Krs": (key, proof | {"pi_c": p}),
        **{f"G2.{x}": (key | {f"vk_{x.lower()}_2": q}, proof) for x in ("Beta", "Gamma", "Delta")},
        **{
            rf"G1.K\[{i}\]": (key | {"IC": [*key["IC"][:i], p, *key["IC"][i + 1 :]]}, proof)
            for i in (0, 3)
        },
    }
    files = {name: form.files(*pair, public) for name, pair in spoilt.items()}
    (good, *rest), bad = form.files(key, proof, public), form.point(p)
    for name, at in {"G1.Alpha": 0, "G1.Beta": len(bad), "G1.Delta": 6 * len(bad)}.items():
        files[name] = good[:at] + bad + good[at + len(bad) :], *rest
    for name, (own, *others) in files.items():
        with pytest.raises(InputError, match=f": {name}: .* outside the subgroup"):
            groth16(own, *others, format="gnark", on="model")
        with pytest.raises(InputError, match=f": {name}: .* outside the subgroup"):
            groth16(groth16_prepare(own, format="gnark", on="model"), *others, on="model")


def test_flags_that_no_writer_sets_are_refused():
    for format, at, flags, cause in (
        ("gnark", 96, 0x00, "Krs: wrong flags"),
        ("gnark", 96, 0x40, "Krs: .* stray bits"),
        ("arkworks", 31, 0xC0, "a: wrong flags"),
        ("arkworks", 95, 0x40, "b: .* stray bits"),
        ("arkworks", 127, 0x3F, "c: out of range"),
    ):
        key, proof, public = Binary(format, "bn254", True).files(*case("bn254"))
        proof = proof[:at] + bytes([proof[at] & 0x3F | flags]) + proof[at + 1 :]
        with pytest.raises(InputError, match=f"proof: {cause}"):
            groth16(key, proof, public, format=format, on="model")


@pytest.mark.parametrize("name", [slow("bn254"), "bls12-381", slow("bls12-377")])
@pytest.mark.parametrize("inputs", [slow([]), [2**250, 0]])
def test_a_prepared_key_gives_the_same_verdicts_sooner(name, inputs):
    key, proof, public = forged(name, inputs)
    prepared = groth16_prepare(key, on="model")
    for changes in ({}, {"pi_c": proof["pi_a"]}, {"pi_b": NOWHERE}, {"pi_a": ["0", "1", "0"]}):
        whole, quick = (groth16(x, proof | changes, public, on="model") for x in (key, prepared))
        assert whole.result == quick.result == (not changes)
        assert quick.cycles < 0.9 * whole.cycles
    if name == "bls12-381":
        for own, point in zip(
            ("pi_a", "pi_b", "pi_c"), (*outsiders(), outsiders()[0]), strict=True
        ):
            for vk in (key, prepared):
                with pytest.raises(InputError, match=f"{own}: .* outside the subgroup"):
                    groth16(vk, proof | {own: point}, public, on="model")
    with pytest.raises(InputError, match=f"but the key takes {len(inputs)}"):
        groth16(prepared, proof, [*public, "1"], on="model")


@pytest.mark.parametrize("point", ["gamma", "delta"])
def test_a_degenerate_key_is_refused_whether_or_not_it_is_prepared(point):
    key, *rest = forged("bn254", [1])
    key |= {f"vk_{point}_2": NOWHERE}
    forms = [((key, *rest), None), (Binary("gnark", "bn254", False).files(key, *rest), "gnark")]
    for (files, format), validate in product(forms, (True, False)):
        cause = rf"(?i){point}(_2)?: the point at infinity"
        with pytest.raises(InputError, match=cause):
            groth16(*files, format=format, validate=validate, on="model")
        with pytest.raises(InputError, match=cause):
            groth16_prepare(files[0], format=format, on="model")


def test_a_prepared_key_keeps_its_curve():
    key, proof, public = forged("bls12-381", [1])
    with pytest.raises(InputError, match="the curve in use is bls12-381"):
        groth16(groth16_prepare(key, on="model"), proof | {"curve": "bn128"}, public, on="model")


@pytest.mark.parametrize(("format", "compressed"), FORMS)
def test_one_input_meets_the_target(format, compressed):
    whole = forged("bls12-381", [curve_named("bls12-381").r // 0x1234567 * 0x89ABC])
    files = Binary(format, "bls12-381", compressed).files(*whole)
    assert groth16(*files, format=format, on="model").cycles <= 190_000


def test_binary_files_are_read_raw_or_as_hex_and_need_their_format(tmp_path, capsys):
    whole = case("bn254")
    files, paths = Binary("arkworks", "bn254", True).files(*whole), [tmp_path / x for x in FILES]
    command = ["groth16", *map(str, paths), "--on", "model"]
    for saved in (bytes, lambda x: f"0x{x.hex()}\r\n".encode("utf-16"), lambda x: x.hex().encode()):
        for path, data in zip(paths, files, strict=True):
            path.write_bytes(saved(data))
        assert (main([*command, "--format", "arkworks"]), main(command)) == (0, 2)
        assert "add --format" in capsys.readouterr().err
    paths[-1].write_text(json.dumps(whole[-1]))
    assert main([*command, "--format", "arkworks"]) == 0


@pytest.mark.parametrize("text", [b"0123456789abcdef", b"!a name, or any."])
def test_raw_public_inputs_may_look_like_text(text, tmp_path):
    whole = forged("bn254", [int.from_bytes(text * 2)] * 2)
    key, proof, public = Binary("gnark", "bn254", True).files(*whole)
    (tmp_path / "public").write_bytes(text * 4)
    assert public.endswith(text * 4)
    assert groth16(key, proof, tmp_path / "public", format="gnark", on="model")


@pytest.mark.slow
@pytest.mark.parametrize("on", ["model", "rtl", "x86-64"])
def test_the_public_proofs_hold(on):
    for folder in sorted(public_path("groth16").glob("*/")):
        key, *rest = (next(folder.glob(f"{name}.*")) for name in FILES)
        choices = {"format": folder.name.split("_")[0] if key.suffix == ".bin" else None, "on": on}
        assert groth16(key, *rest, **choices), folder.name
        assert on == "rtl" or groth16(groth16_prepare(key, **choices), *rest, on=on), folder.name
    for own in public_json("groth16/gnark_bellman_bls12381.json")[: 1 if on == "rtl" else None]:
        files = (bytes.fromhex(own[name]) for name in FILES)
        assert groth16(*files, format="gnark", on=on).result == own["output"], own["name"]
