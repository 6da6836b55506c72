"""`paircore run`: one image file gives the same on every back end, or is refused."""

import io
import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from paircore import InputError, compile_image, pair, run_image
from paircore.cli import main
from paircore.compiler import ir
from paircore.curves import curve_named
from paircore.formats.curve_file import curve_text
from paircore.formats.image_file import parse_image, read_image, sealed, unsealed
from paircore.formats.place import Place
from paircore.machine.isa import Fault, Instruction, Opcode
from tests.support.cpus import require_cpu

CURVE = curve_named("bn258")
SOURCE = """
from paircore.language import *

@subroutine
def scale(x, *, note):
    x[0] = x[0] * receive()

@subroutine
def negate(x):
    x[0] = -x[0]

@public
@entry
def branches():
    x = local("x")
    x[0] = receive()
    require_nonzero(x[0] - 7)
    receive_flag()
    scale.if_flag()(x, note='*/ "; \\n#error')
    flag_if_zero(x[0] - 6)
    negate.if_flag(is_set=False)(x)
    send(x[0])

@subroutine
def add(total):
    take(1)
    (old,) = total
    total[0] = old + receive()

@entry
def añadir():
    total = local("total")
    total[0] = receive()
    add.while_items_remain()(total)
    negate.when(3)(total)
    send(1 - total[0])
"""
PAIRING = """
from paircore.language import *

@entry
def main():
    f, pair = local("f", GT_WORDS), local("pair", PAIR_WORDS)
    receive_pair(pair)
    miller_loop(f, pair)
    final_exponentiation(f)
    gt_send(f)
"""
BACK_ENDS = [
    ("rtl", None),
    ("model", None),
    ("x86-64", None),
    ("x86-64", "hmm"),
    ("armv7", None),
    *(pytest.param(on, None, marks=pytest.mark.slow) for on in ("x86", "aarch64")),
]


def compiled(folder, text, **options):
    (folder / "own.py").write_text(text, encoding="utf-8")
    compile_image(folder / "own.py", folder / "own.img", **options)
    return folder / "own.img"


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("image"), SOURCE)


@pytest.mark.parametrize(("on", "kernel"), BACK_ENDS)
def test_every_back_end_gives_the_same_outputs_and_the_same_refusal(image, on, kernel):
    if on not in ("rtl", "model"):
        require_cpu(on)
    total = {"entry": "añadir", "items": 2, "options": 8, "inputs": ["0x10", "20", CURVE.p - 1]}
    total["comment"] = "is ignored"
    for job, expected in (([2, True, 3], 6), ([2, 1, 4], -8), ([6, 0], 6), (total, 36)):
        result = run_image(image, job, on=on, kernel=kernel)
        assert result.outputs == [expected % CURVE.p]
        assert (result.cycles is None) == (on not in ("rtl", "model"))
    with pytest.raises(InputError, match=r"refused by branches after inputs\[0\]: a requirement"):
        run_image(image, [7, False], on=on, kernel=kernel)


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        ([2, 1], "inputs: too few: 2 given, and branches takes 3"),
        ([2, 0, 3], "inputs: too many: 3 given, and branches takes 2"),
        ({"entry": "añadir", "inputs": [1, 2]}, "too many: .* takes 1 with items = 0"),
        ([CURVE.p, 0], r"inputs\[0\]: out of range"),
        ([2, 1, 1 << 999], r"inputs\[2\]: out of range"),
        ([2, 2], r"inputs\[1\]: branches takes a flag here"),
        ([True, 0], r"inputs\[0\]: a boolean, but branches takes a number"),
        ([[1, 2]], r"inputs\[0\]: a list of 2"),
        ({"input": [1]}, 'did you mean "inputs"'),
        ({"option": 1, "inputs": [2, 0]}, "unknown key 'option'; did you mean \"options\""),
        ({"Items": 1, "inputs": [2, 0]}, "unknown key 'Items'"),
        ({"entry": "other"}, "entry: no entry 'other'; choose from branches, añadir"),
        ({"items": 1, "inputs": [2, 0]}, "items: 1, but branches takes 0"),
        ({"items": 1 << 16}, "items: must be from 0 to 65,535"),
        ({"options": 256}, "options: must be from 0 to 255"),
        ({"curve": "bn254"}, "curve: bn254, but the curve in use is bn258"),
    ],
)
def test_a_job_that_does_not_fit_is_refused_before_any_back_end_sees_it(
    image, job, cause, monkeypatch
):
    monkeypatch.setattr("paircore.targets.core.Core.run", pytest.fail)
    with pytest.raises(InputError, match=f"^input: .*{cause}"):
        run_image(image, job, on="model")


def test_the_command_reads_standard_input_and_prints_fixed_width_hex(image, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("[6, false]".encode("utf-16"))))
    agreeing = ["--curve", "BN258", "--profile", "fast", "--multiplier", "hmm"]
    assert main(["run", str(image), "-", "--on", "model", "--json", *agreeing]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["outputs"] == [f"0x{6:066x}"]
    assert result["cycles"] == sum(result["subroutines"].values()) > 0


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--curve=bn254", "built for the curve bn258, not bn254"),
        ("--profile=compact", "built for the profile fast, with digit_bits = 64; compact has"),
        ("--multiplier=montgomery", "built for the hmm multiplier"),
    ],
)
def test_an_image_for_another_machine_is_refused(image, option, cause, capsys):
    assert main(["run", str(image), option]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"paircore: {image}: {cause}")


def refusal(data, folder):
    (folder / "bad.img").write_bytes(data)
    with pytest.raises(InputError, match=r"bad\.img: ") as caught:
        run_image(folder / "bad.img", [6, 0], on="model")
    return str(caught.value)


def test_an_image_of_another_version_or_a_damaged_one_is_refused(image, tmp_path):
    data, rng = image.read_bytes(), Random(1)
    assert "image version 99" in refusal(data[:4] + b"\x63" + data[5:], tmp_path)
    assert "not an image" in refusal(SOURCE.encode(), tmp_path)
    assert "not an image" in refusal(b"", tmp_path)
    for at in (8, len(data) - 1, *(rng.randrange(8, len(data)) for _ in range(20))):
        flipped = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
        for damaged in (flipped, data[:at], data + b"\n"):
            assert "cut short or damaged" in refusal(damaged, tmp_path)


def test_the_file_starts_with_what_a_program_ram_loads(image):
    file = read_image(image)
    assert image.read_bytes().startswith(file.image.loadable(file.machine))


def test_an_image_is_checked_again_when_it_is_read(image, tmp_path):
    file = read_image(image)
    routines = tuple(replace(routine, public=False) for routine in file.program.routines)
    unmarked = replace(file, program=replace(file.program, routines=routines))
    assert "'branches' is malformed" in refusal(unmarked.to_bytes(), tmp_path)

    encoding = file.machine.encoding
    code = map(encoding.decode, file.image.words)
    require = Instruction(Opcode.REQUIRE, count=Fault.REFUSED)
    code = (require if i.opcode is Opcode.SEND else i for i in code)
    words = tuple(map(encoding.encode, code))
    tampered = replace(file, image=replace(file.image, words=words))
    assert "in añadir: it branches on a value" in refusal(tampered.to_bytes(), tmp_path)


X = ir.Variable("x", 1)


@pytest.mark.parametrize(
    "statement",
    [
        ir.Invert(ir.Location(X, 1)),
        ir.Invert(ir.Location(X, -1)),
        ir.Take(1 << 40),
        ir.Call("added", ()),
        ir.Call("negate", ()),
        ir.Call("negate", (ir.Location(X, 0),), count=-1),
        ir.Block((ir.Send(0),)),
        ir.Block((ir.ReceiveFlag(), ir.Send(0))),
        ir.Block((ir.Constant((CURVE.p, 0)),)),
        ir.Block((ir.Receive(), ir.Linear((((1 << 20, 0, 0, 0), 0),)))),
    ],
)
def test_a_program_that_tracing_cannot_make_never_becomes_c(image, statement, tmp_path):
    file = read_image(image)
    routines = (*file.program.routines, ir.Routine("added", (), (X,), (statement,)))
    forged = replace(file, program=replace(file.program, routines=routines))
    assert "'added' is malformed" in refusal(forged.to_bytes(), tmp_path)


@pytest.mark.parametrize("version", [1, 2])
def test_any_change_to_the_description_is_refused_or_harmless(version, tmp_path):
    stored = Path(__file__).parents[1] / f"stored/bn258-fast-v{version}.img"
    (loadable, text), code = unsealed(stored.read_bytes(), Place("image")), read_image(stored).image
    description, rng, refused = json.loads(text), Random(2), 0

    def changed(node):
        if not isinstance(node, list | dict) or not node or rng.random() < 0.05:
            return rng.choice([None, True, -1, 0, 3, 1 << 70, 0.5, "", "x\n", "Load", [], {}])
        at = rng.choice(list(node) if isinstance(node, dict) else range(len(node)))
        copy = node.copy()
        copy[at] = changed(node[at])
        return copy

    for _ in range(300):
        data = sealed(loadable, json.dumps(changed(description)).encode())
        try:
            parse_image(data, Place("changed"), lambda *_: code)
        except InputError as error:
            refused += str(error).isprintable()
    assert refused > 200
    for text in (b"", b"[" * 100_000, b'{"curve":' + b"[" * 100_000, b'{"\xff": 1}'):
        assert "not a valid image" in refusal(sealed(loadable, text), tmp_path)


@pytest.mark.parametrize("name", ["a\nb", "", " a", "a\u00a0b", "\udc80", 5])
def test_an_entry_that_no_job_could_name_is_not_compiled(name, tmp_path):
    with pytest.raises(InputError, match=r"own\.py: the entry .* needs a name that a job can give"):
        compiled(tmp_path, f"{SOURCE}\nglobals()[{name!a}] = entry(lambda: None)")
    assert not (tmp_path / "own.img").exists()


def test_a_routine_whose_name_would_break_a_line_is_not_compiled(tmp_path):
    with pytest.raises(InputError, match=r"own\.py: the name 'a\\nb' has a character"):
        compiled(tmp_path, f"{SOURCE}\nnegate.function.__name__ = 'a\\nb'")


def test_the_name_of_a_profile_file_never_keeps_an_image_from_opening(tmp_path):
    (profile := tmp_path / "my\u00a0own\n.toml").write_text("program_words = 128")
    image = compiled(tmp_path, SOURCE, profile=profile)
    assert read_image(image).machine.profile.name == "my_own_"


@pytest.mark.parametrize("on", ["model", "x86-64"])
def test_an_edit_to_the_source_or_to_its_neighbour_takes_effect(on, tmp_path):
    require_cpu("x86-64")
    text = "from paircore.language import *\nimport k\nmain = entry(lambda: send(constant(k.K)))"
    for k in (2, 3):
        (tmp_path / "k.py").write_text(f"K = {k}")
        assert run_image(compiled(tmp_path, text), on=on).outputs == [k]


def test_an_image_carries_its_curve_file_and_its_profile_file(tmp_path):
    curve, profile = tmp_path / "curve.json", tmp_path / "small.toml"
    curve.write_text(curve_text(replace(CURVE, name="mine", aliases=())))
    profile.write_text("program_words = 128")
    image = compiled(tmp_path, SOURCE, curve=curve, profile=profile)
    curve.unlink()
    profile.unlink()
    result = run_image(image, {"curve": "mine", "inputs": [2, 1, 3]}, on="model")
    assert (result.outputs, result.curve) == ([6], "mine")


def test_an_image_does_not_care_what_a_rom_would_hold(tmp_path):
    profile = tmp_path / "whole.toml"
    profile.write_text("suite = true")
    image = compiled(tmp_path, SOURCE)
    for named in (profile, "fast"):
        assert run_image(image, {"inputs": [2, 1, 3]}, on="model", profile=named).outputs == [6]


@pytest.mark.parametrize("built_in", [False, True])
def test_a_pairing_from_an_image_is_the_pairing(built_in, tmp_path):
    if built_in:
        assert main(["compile", "--program", "pairing", str(image := tmp_path / "own.img")]) == 0
    else:
        image = compiled(tmp_path, PAIRING)
    job = {"items": int(built_in), "options": 1}
    rest = [False, *CURVE.g2[0], *CURVE.g2[1], False]
    result = run_image(image, job | {"inputs": [*CURVE.g1, *rest]}, on="model")
    assert result.outputs == list(CURVE.gt)
    assert not built_in or result.cycles == pair(on="model").cycles
    with pytest.raises(InputError, match=r"after inputs\[2\]: a point is not on the curve"):
        run_image(image, job | {"inputs": [1, 1, *rest]}, on="model")
