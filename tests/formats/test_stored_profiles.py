"""Profile files that version 0.1.0 ran, each with a program that only just fitted it then."""

import json
import re
from pathlib import Path

import pytest

import paircore
from paircore.cli import main
from paircore.compiler.image import Image
from paircore.compiler.link import compile_program
from paircore.compiler.room import holding
from paircore.curves import built_in_curves, curve_named
from paircore.formats import Pair
from paircore.formats.image_file import read_image
from paircore.machine import MULTIPLIERS
from paircore.machine.loading import Layout
from paircore.microcode.design import Design
from paircore.microcode.programs.hashing import hash_program
from paircore.targets.choice import configure
from paircore.toolchain.roms import pairing_rom
from tests.support.configurations import slow
from tests.support.plain_groups import g1_multiple

STORED = Path(__file__).parents[1] / "stored/profiles-v1"
SCALE, LEAST, SUITE = STORED / "scale.py", STORED / "least.toml", STORED / "suite-4096.toml"
BN254, BLS12_381 = curve_named("bn254"), curve_named("bls12-381")

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # unless the test expects it


def profile_id(export):
    package = (export / "rtl/pc_config_pkg.sv").read_text()
    return int(re.search(r"ProfileId = (\d+)", package)[1])


def header_id(image):
    return int.from_bytes(image.read_bytes()[12:16], "little")


def test_more_program_words_change_no_result_and_no_cycle(tmp_path):
    pairs, lines = [Pair(BN254.g1, BN254.g2)], tmp_path / "lines.json"
    usual = {"curve": "bn254", "on": "model"}
    tight = usual | {"profile": STORED / "words-1024.toml"}
    with pytest.warns(UserWarning, match="1024-enlarged has program_words = 2048, not 1024$"):
        paircore.precompute(pairs, lines, **tight)
        result = paircore.pair(pairs, lines=lines, **tight)
    assert result.gt == BN254.gt
    assert result.cycles == paircore.pair(pairs, lines=lines, **usual).cycles


def test_a_command_says_once_that_it_has_more_constants(tmp_path, capsys):
    (given := tmp_path / "in.json").write_text(json.dumps({"k": 5, "g1": BLS12_381.g1}))
    options = "--curve bls12-381 --on model --comb --json --profile"
    assert main(["mul", str(given), *options.split(), str(STORED / "constants-16.toml")]) == 0
    out, err = capsys.readouterr()
    assert tuple(int(x, 16) for x in json.loads(out)["g1"]) == g1_multiple(
        BLS12_381, BLS12_381.g1, 5
    )
    assert err == (
        "paircore: warning: the program outgrows the profile constants-16; "
        "constants-16-enlarged has constant_words = 32, not 16\n"
    )


def test_an_enlarged_image_is_named_by_its_own_profile_and_by_no_other(tmp_path):
    image, tight = tmp_path / "lines.img", STORED / "words-1024.toml"
    with pytest.warns(UserWarning, match="outgrows"):
        made = paircore.compile_image(None, image, program="lines", curve="bn254", profile=tight)
    assert made.profile == "words-1024-enlarged"
    assert header_id(image) == Layout(configure("bn254", "fast")).profile_id
    with pytest.warns(UserWarning, match="outgrows"):
        assert paircore.listing(image=image, profile=tight).startswith("; bn254 (words-1024-enl")
    for keys in ("program_words = 4096", "program_words = 1024\ncall_depth = 8"):
        (other := tmp_path / "other.toml").write_text(keys)
        with pytest.raises(paircore.InputError, match="built for the profile words-1024-enlarged"):
            paircore.listing(image=image, profile=other)


def test_a_synthesis_is_of_the_enlarged_core_and_says_so(monkeypatch):
    def flow(rom, *_):
        return {"words": rom.machine.profile.program_words}, {}

    monkeypatch.setattr("paircore.api.synthesis._fpga", flow)
    with pytest.warns(UserWarning, match="outgrows"):
        made = paircore.synth("ecp5", curve="bn254", profile=STORED / "words-1024.toml")
    assert (made.profile, made.figures) == ("words-1024-enlarged", {"words": 2048})


def test_the_rom_that_a_sweep_takes_is_never_enlarged():
    with pytest.raises(paircore.InputError, match="program words; this configuration has 1024"):
        pairing_rom(configure("bn254", STORED / "words-1024.toml"))


def test_an_image_that_was_not_enlarged_is_refused_for_a_smaller_profile(tmp_path):
    paircore.compile_image(SCALE, image := tmp_path / "own.img", curve="bn254")
    with pytest.raises(paircore.InputError, match="words-1024 has program_words = 1024"):
        paircore.listing(image=image, profile=STORED / "words-1024.toml")


def test_the_memories_hold_the_largest_of_several_programs():
    machine = configure("bn254")
    image, full, over = (Image((0,) * count, (), (), ()) for count in (1, 2048, 4097))
    assert holding(machine, image, full) is machine
    with pytest.warns(UserWarning, match="has program_words = 8192, not 2048$"):
        assert holding(machine, image, over, full).profile.program_words == 8192


def test_a_user_s_program_takes_the_multiplier_with_which_it_fits(tmp_path):
    image, choices = tmp_path / "own.img", {"curve": "bn254", "profile": LEAST}
    with pytest.warns(UserWarning, match="with hmm, .* 7 constant words.* montgomery instead"):
        made = paircore.compile_image(SCALE, image, **choices)
    assert (made.profile, made.multiplier) == ("least", "montgomery")
    assert paircore.run_image(image, [3], on="model", profile=LEAST).outputs == [3 << 100]
    with pytest.raises(paircore.InputError, match=r"needs 7 constant words; .* has 4"):
        paircore.compile_image(SCALE, image, multiplier="hmm", **choices)


def test_a_user_s_program_that_fits_with_neither_is_refused(tmp_path):
    (tiny := tmp_path / "tiny.toml").write_text("constant_words = 2")
    with pytest.raises(paircore.InputError, match=r"needs 7 constant words; .* has 2"):
        paircore.compile_image(SCALE, tmp_path / "own.img", curve="bn254", profile=tiny)


@pytest.mark.parametrize("multiplier", MULTIPLIERS)
@pytest.mark.parametrize(
    "curve",
    [
        each.name if each is BN254 else slow(each.name)
        for each in built_in_curves()
        if each.degree == 12 and each is not BLS12_381  # whose hash needs more than 32 constants
    ],
)
def test_hashing_fits_32_registers(curve, multiplier):
    machine = configure(curve, STORED / "registers-32.toml", multiplier)
    image = compile_program(hash_program(Design.of(machine)), machine, effort=0)
    assert image.entries == ("hash", "decompress")


@pytest.mark.slow
@pytest.mark.parametrize("group", ["g1", "g2"])
def test_32_registers_give_the_same_hash(group):
    choices = {"group": group, "dst": "tag", "curve": "bn254", "on": "model"}
    few = paircore.hash_to_curve(b"abc", profile=STORED / "registers-32.toml", **choices)
    assert few.point == paircore.hash_to_curve(b"abc", **choices).point


@pytest.mark.slow
def test_digits_of_an_odd_width_suit_the_default_multiplier():
    result = paircore.pair(curve="bn254", on="model", profile=STORED / "serial-13.toml")
    assert result.gt == BN254.gt


@pytest.mark.slow
def test_the_export_of_a_suite_loads_the_images_that_are_compiled_for_its_profile(tmp_path):
    chip, own, choices = tmp_path / "chip", tmp_path / "own.img", {"curve": "bls12-381"}
    with pytest.warns(UserWarning, match="program_words = 8192, not 4096$"):
        made = paircore.export(chip, profile=SUITE, **choices)
        paircore.compile_image(SCALE, own, profile=SUITE, **choices)
    assert made.profile == "suite-4096-enlarged"
    assert "program_words = 8192" in (chip / "README.md").read_text()
    assert len((chip / "program.hex").read_text().split()) == 8192
    assert {header_id(own), *map(header_id, chip.glob("*.img"))} == {profile_id(chip)}


@pytest.mark.slow
def test_the_roms_of_a_cluster_s_export_have_one_size(tmp_path):
    with pytest.warns(UserWarning, match="outgrows"):  # the split beta Weil pairing alone would fit
        paircore.export(tmp_path, curve="bn254n", profile=STORED / "words-1024.toml", cores=2)
    sizes = [len(path.read_text().split()) for path in tmp_path.rglob("program.hex")]
    assert sizes == [2048] * 3
    (image,) = tmp_path.glob("*.img")
    assert Layout(read_image(image).machine).profile_id == profile_id(tmp_path)
