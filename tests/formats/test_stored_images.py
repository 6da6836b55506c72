"""Every stored image keeps running, and words of one version mean the same to every core.

If a change breaks the current words, raise IMAGE_VERSION, and compile the stored sources again
under the new names. Never rewrite or delete a stored image.
"""

import json
from dataclasses import field, make_dataclass, replace
from pathlib import Path
from typing import get_args

import pytest

from paircore import InputError, listing, run_image
from paircore.cli import main
from paircore.compiler import ir
from paircore.compiler.interpret import Interpreter
from paircore.curves import curve_named
from paircore.formats import image_file
from paircore.formats.image_file import read_image, sealed, unsealed
from paircore.formats.place import Place
from paircore.jobs.sample import sample_job
from paircore.machine import Profile, build_machine, load_profile
from paircore.machine.isa import IMAGE_VERSION, Opcode, Repeat
from paircore.machine.loading import Layout
from paircore.microcode.design import Design
from paircore.microcode.programs.groth16 import groth16_program
from paircore.toolchain.roms import recompiled
from tests.support.cpus import require_cpu
from tests.support.no_code import no_code

STORED = Path(__file__).parents[1] / "stored"
CORES = ("bn258-fast", "bn254-compact", "bn254n-wide")
CURRENT = [STORED / f"{name}-v{IMAGE_VERSION}.img" for name in CORES]
PARITY = STORED / f"parity-v{IMAGE_VERSION}.img"
MASKED = STORED / f"masked-v{IMAGE_VERSION}.img"
EVERY = sorted(path for name in CORES for path in STORED.glob(f"{name}-v*.img"))
OLD, OLD_PAIRING = STORED / "bn258-fast-v1.img", STORED / "bn254-pairing-v1.img"
SCALE, ITEMS = 7, [(2, 3), (1 << 200, 5), (0, 11)]
JOB = {"items": len(ITEMS), "options": 0b10, "inputs": [SCALE, *sum(ITEMS, ()), 1, 0]}


def expected(curve):
    total = curve.field(1 << 100, 3)
    for re, im in ITEMS:
        total = total * curve.field(re, im) - curve.field(5 * re, -5 * im)
    for _ in range(3):
        total = total * total
    return [lane * pow(SCALE, -1, curve.p) % curve.p for lane in (total.re, total.im)]


def resized(path, program_words):
    """A version 1 image, whose profile ends with program_words, constant_words and call_depth."""
    loadable, text = unsealed(path.read_bytes(), Place("image"))
    description = json.loads(text)
    description["profile"][-3] = program_words
    return sealed(loadable, json.dumps(description).encode())


@pytest.mark.parametrize("path", EVERY, ids=lambda path: path.stem)
def test_its_words_and_its_routines_still_give_the_answer(path):
    program = read_image(path).program
    interpreter = Interpreter(program, JOB["inputs"], JOB["items"], JOB["options"])
    assert run_image(path, JOB, on="model").outputs == expected(program.curve)
    assert interpreter.run("main") == expected(program.curve)


@pytest.mark.parametrize("path", sorted(STORED.glob("parity-v*.img")), ids=lambda path: path.stem)
def test_a_stored_test_of_parity_still_tells_odd_from_even(path):
    for given, wanted in ((0, 0), (6, 6), (7, 22)):
        assert run_image(path, [given], on="model").outputs == [wanted]
        assert Interpreter(read_image(path).program, [given]).run("main") == [wanted]


@pytest.mark.parametrize("path", sorted(STORED.glob("masked-v*.img")), ids=lambda path: path.stem)
def test_a_stored_image_for_a_hardened_core_still_runs(path):
    assert run_image(path, [7], on="model").outputs == [21]
    assert Interpreter(read_image(path).program, [7]).run("main") == [21]
    assert read_image(path).machine.profile.hardened


def test_nothing_has_been_added_that_an_earlier_reader_or_core_lacks():
    files = list(map(read_image, [*CURRENT, PARITY, MASKED]))
    code = [file.machine.encoding.decode(word) for file in files for word in file.image.words]
    assert {this.opcode for this in code} == set(Opcode)
    assert {this.mode for this in code if this.opcode is Opcode.CALL} == set(Repeat)
    statements = [
        each for file in files for routine in file.program.routines for each in routine.body
    ]
    operations = [each for block in statements for each in getattr(block, "operations", ())]
    assert set(map(type, statements + operations)) == set(get_args(ir.Statement | ir.Operation))


def test_an_old_image_runs_on_a_cpu_and_is_listed():
    require_cpu("x86-64")
    assert run_image(OLD, JOB, on="x86-64").outputs == expected(curve_named("bn258"))
    assert "absorb:" in listing(image=OLD)


def test_an_image_is_compiled_again_once_the_instruction_set_moves(monkeypatch):
    today = read_image(CURRENT[0])
    loadable, text = unsealed(CURRENT[0].read_bytes(), Place("image"))
    unreadable = json.dumps(json.loads(text) | {"code": "of another shape"}).encode()
    monkeypatch.setattr(image_file, "IMAGE_VERSION", IMAGE_VERSION + 1)
    later = image_file.parse_image(sealed(loadable, unreadable), Place("image"))
    assert later.program == today.program
    assert later.image.entries == today.image.entries


def test_an_upgraded_image_is_what_its_source_compiles_to(tmp_path, capsys):
    new, fresh = str(tmp_path / "new.img"), str(tmp_path / "fresh.img")
    assert main(["compile", "--upgrade", str(OLD), new]) == 0
    assert main(["compile", str(STORED / "image.py"), fresh]) == 0
    assert Path(new).read_bytes() == Path(fresh).read_bytes()
    assert main(["compile", "--upgrade", str(OLD), new, "--curve", "bn254"]) == 2
    assert "built for the curve bn258" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["bn258-fast", "bn254-compact"])
def test_the_profile_that_an_old_image_was_compiled_for_still_names_it(name):
    curve, profile = name.split("-")
    result = run_image(STORED / f"{name}-v1.img", JOB, on="model", profile=profile)
    assert result.outputs == expected(curve_named(curve))


def test_a_user_s_namesake_of_a_built_in_profile_keeps_its_settings():
    data = resized(OLD, 1024)
    profile = image_file.parse_image(data, Place("image"), no_code).machine.profile
    assert profile == replace(load_profile("fast"), program_words=1024)


def test_an_old_image_validates_unless_told_not_to():
    curve = curve_named("bn254")
    q = [*curve.g2[0], *curve.g2[1]]
    result = run_image(OLD_PAIRING, [*curve.g1, False, *q, False], on="model")
    assert result.outputs == list(curve.gt)
    for cause, numbers in (("curve", [1, 3, 0, *q, 0]), ("twist", [*curve.g1, 0, 1, 1, 1, 1, 0])):
        for options in (0, 0x01, 0x11):
            with pytest.raises(InputError, match=f"a point is not on the {cause}"):
                run_image(OLD_PAIRING, {"inputs": numbers, "options": options}, on="model")
        assert run_image(OLD_PAIRING, {"inputs": numbers, "options": 0x10}, on="model").outputs


def test_only_the_library_s_checks_leave_option_bit_0():
    program = read_image(OLD_PAIRING, no_code).program
    calls = [call for routine in program.routines for call in routine.calls]
    on_bit = {(c.routine, c.repeat, c.count) for c in calls if c.routine.startswith(("val", "che"))}
    checks = ("validate_g1", "check_twist", "check_subgroup")
    assert on_bit == {("validate_mine", Repeat.IF, 0), *((c, Repeat.UNLESS, 4) for c in checks)}


def test_a_user_s_namesake_of_a_check_keeps_its_bit():
    loadable, text = unsealed(OLD_PAIRING.read_bytes(), Place("image"))
    text = text.replace(b"validate_g1", b"other").replace(b"validate_mine", b"validate_g1")
    program = image_file.parse_image(sealed(loadable, text), Place("image"), no_code).program
    assert Interpreter(program, [7]).run("own") == [7]


def test_an_old_image_of_a_built_in_program_has_today_s_checks():
    file = read_image(STORED / "bn254-groth16-v1.img", no_code)
    assert file.program == groth16_program(Design.of(file.machine))


def test_an_old_image_whose_new_checks_overflow_its_memory_still_runs(tmp_path, capsys):
    stored, old, own = STORED / "tight-groth16-v1.img", tmp_path / "old", tmp_path / "tight.toml"
    too_few = 1 << (len(read_image(stored, recompiled).image.words) - 1).bit_length() - 1
    old.write_bytes(resized(stored, too_few))
    own.write_text(f"program_words = {too_few}")
    new = tmp_path / "new.img"
    assert main(["compile", "--upgrade", str(old), str(new), "--profile", str(own)]) == 0
    assert f"tight-enlarged has program_words = {2 * too_few}" in capsys.readouterr().err
    file = read_image(new)
    assert file.program == groth16_program(Design.of(file.machine))
    doubled = replace(load_profile(own), program_words=2 * too_few)
    assert file.machine.profile.hardware == doubled.hardware
    job = sample_job(file.program)
    given = {"items": job.given.items, "inputs": list(job.given.inputs)}
    with pytest.warns(UserWarning, match="outgrows the profile tight"):
        outputs = run_image(old, given, on="model", profile=own).outputs
    assert outputs == job.interpreted(file.program)


def test_an_old_image_that_cannot_fit_is_refused_before_it_is_compiled():
    data = resized(OLD_PAIRING, 64)
    with pytest.raises(InputError, match="far more than 64 program words"):
        image_file.parse_image(data, Place("image"), compiler=None)


@pytest.mark.parametrize("path", CURRENT, ids=lambda path: path.stem)
def test_a_new_profile_key_changes_the_identifier_only_once_it_is_set(path):
    machine, stored = read_image(path).machine, int.from_bytes(path.read_bytes()[12:16], "little")
    later = make_dataclass(
        "Later", [("units", int, field(default=1))], bases=(Profile,), frozen=True
    )
    profile = later(**vars(machine.profile))
    ids = [
        Layout(build_machine(machine.curve, each, machine.multiplier)).profile_id
        for each in (profile, replace(profile, units=2), replace(profile, call_depth=9))
    ]
    assert ids[0] == stored
    assert len(set(ids)) == len(ids)


@pytest.mark.parametrize("path", CURRENT, ids=lambda path: path.stem)
def test_an_image_is_written_as_it_was_stored(path):
    assert read_image(path).to_bytes() == path.read_bytes()
