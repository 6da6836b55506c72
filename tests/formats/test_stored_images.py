"""Images of one version mean the same to every release, and to every core that takes them.

If a change breaks these tests, raise IMAGE_VERSION, and compile stored/image.py again under the
new names. Never rewrite an image under its old version.
"""

from pathlib import Path
from typing import get_args

import pytest

from paircore import run_image
from paircore.compiler import ir
from paircore.compiler.interpret import Interpreter
from paircore.formats.image_file import read_image
from paircore.machine.isa import IMAGE_VERSION, Opcode, Repeat

STORED = Path(__file__).parents[1] / "stored"
CURRENT = [STORED / f"{name}-v{IMAGE_VERSION}.img" for name in ("bn258-fast", "bn254-compact")]
SCALE, ITEMS = 7, [(2, 3), (1 << 200, 5), (0, 11)]
JOB = {"items": len(ITEMS), "options": 0b10, "inputs": [SCALE, *sum(ITEMS, ()), 1, 0]}


def expected(curve):
    total = curve.field(1 << 100, 3)
    for re, im in ITEMS:
        total = total * curve.field(re, im) - curve.field(5 * re, -5 * im)
    for _ in range(3):
        total = total * total
    return [lane * pow(SCALE, -1, curve.p) % curve.p for lane in (total.re, total.im)]


@pytest.mark.parametrize("path", CURRENT, ids=lambda path: path.stem)
def test_its_words_and_its_routines_still_give_the_answer(path):
    program = read_image(path).program
    interpreter = Interpreter(program, JOB["inputs"], JOB["items"], JOB["options"])
    assert run_image(path, JOB, on="model").outputs == expected(program.curve)
    assert interpreter.run("main") == expected(program.curve)


def test_nothing_has_been_added_that_an_earlier_reader_or_core_lacks():
    files = list(map(read_image, CURRENT))
    code = [file.machine.encoding.decode(word) for file in files for word in file.image.words]
    assert {this.opcode for this in code} == set(Opcode)
    assert {this.mode for this in code if this.opcode is Opcode.CALL} == set(Repeat)
    statements = [each for routine in files[0].program.routines for each in routine.body]
    operations = [each for block in statements for each in getattr(block, "operations", ())]
    assert set(map(type, statements + operations)) == set(get_args(ir.Statement | ir.Operation))
