"""`paircore compile`: each mistake in a source gets one line that says where it is."""

import os
from pathlib import Path

import pytest

from paircore import compile_image
from paircore.cli import main

HEAD = """from paircore.language import *
@subroutine
def fill(x):
    x[0] = receive()
@subroutine
def swap(x, y):
    old = x.load()
    x.store(y.load())
    y.store(old)
@subroutine
def idle():
    pass
"""
GOOD = HEAD + "@entry\ndef main():\n    send(receive())\n"

# The body of an entry, with the line to blame marked by a comment, or else the entry's own.
MISTAKES = {
    "SyntaxError: '(' was never closed": "send(receive() #",
    "ZeroDivisionError": "send(receive() * (1 // 0)) #",
    "ValueError: two lines": "raise ValueError('two\\nlines') #",
    "the source exits, with 0": "import sys; sys.exit(0) #",
    "No module named 'absent'": "import absent #",
    "Python cannot test a value": "x = receive()\nif x: send(x) #",
    "not known until the job runs": "x = receive()\nif x == 0: send(x) #",
    "unsupported operand type(s) for *": "send(receive() * 0.5) #",
    "expected a value": "send(1) #",
    "expected a variable": "fill(receive()) #",
    "used after a call": "x = receive()\nidle()\nsend(x) #",
    "x[0] is read before it is sure": "x = local('x')\nsend(x[0]) #",
    "f[0] is read by gt_multiply before": "f = local('f', 6)\ngt_multiply(f, f, f) #",
    "with options = 0": "x = local('x')\nfill.when(2)(x)\nsend(x[0]) #",
    "with items = 0": "x = local('x', 1, 2)\ntake(2)\nfill.each()(x)\nsend(x[0]) #",
    "y[0] is read before": "y = local('y')\nreceive_flag()\nfill.if_flag()(y)\nsend(y[0]) #",
    "the flag is tested before it is set": "idle.if_flag()() #",
    "select needs the flag": "receive_flag()\nidle()\nselect(receive(), receive()) #",
    "cannot run on the flag": "receive_flag()\nsubroutine(lambda: take(1)).if_flag()() #",
    "the loop never ends": "idle.while_items_remain()() #",
    "more items than x holds": "x = local('x', 1, 2)\ntake(3)\nfill.each()(x) #",
    "partly overlap": "x = local('x', 3)\nswap(x.part(0, 2), x.part(1, 2)) #",
    "x has no word 3": "x = local('x', 3)\nx[3] = receive() #",
    "x belongs to another routine": "x = local('x')\nsubroutine(lambda: fill(x))() #",
    "calls itself": "again = subroutine(lambda: again()) #\nagain()",
    "fill: missing a required argument": "fill() #",
    "repeats in one way only": "idle.times(2).when(0)() #",
    "an option must be": "idle.when(8)() #",
    "too much straight-line code": "while True: receive() #",
    "two routines are named": "for k in (2, 3): subroutine(lambda k=k: send(receive() * k))() #",
    "main needs 65 registers": "local('x', 65)",
    "configuration has 64": "local('x', 63)\nsend(receive() * (receive() * receive()))",
    "main cannot return a result": "return receive()",
    "more than 2^32 operations": (
        "def a(): idle.times(9999)()\ndef b(): subroutine(a).times(9999)()\n"
        "subroutine(b).times(9999)()"
    ),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def complaint(capsys, *arguments):
    assert main(["compile", *arguments]) == 2
    out, error = capsys.readouterr()
    assert (out, len(error.splitlines())) == ("", 1)
    return error


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_named_with_its_line_and_leaves_no_image(cause, capsys):
    body = [f"    {line}" for line in MISTAKES[cause].splitlines()]
    lines = [*HEAD.splitlines(), "@entry", "@public", "def main():", *body]
    Path("own.py").write_text("\n".join(lines))
    blamed = next((n for n, line in enumerate(lines) if line.endswith("#")), lines.index("@entry"))
    error = complaint(capsys, "own.py", "own.img")
    assert error.startswith(f"paircore: own.py: line {blamed + 1}: ")
    assert cause in error
    assert os.listdir() == ["own.py"]  # noqa: PTH208


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD, "own.py: no entry"),
        (HEAD + "".join(f"e{i} = entry(idle)\n" for i in range(65)), "needs 65 entry points"),
        (HEAD + "receive()", "line 13: this works only inside an entry"),
    ],
)
def test_a_source_without_proper_entries_is_refused(text, cause, capsys):
    Path("own.py").write_text(text)
    assert cause in complaint(capsys, "own.py", "own.img")


def test_entries_are_numbered_in_the_order_of_the_source():
    Path("own.py").write_text(f"{GOOD}@entry\ndef invert():\n    pass\n")
    assert compile_image("own.py", "own.img").entries == ("main", "invert")


def test_only_an_image_is_replaced_and_only_by_a_whole_one(capsys):
    Path("own.py").write_text(GOOD)
    Path("bad.py").write_text(HEAD)
    compile_image("own.py", "own.img", curve="bn254")
    first = Path("own.img").read_bytes()
    assert "is also an input" in complaint(capsys, "own.py", "own.py")
    assert "exists, and is not an image" in complaint(capsys, "own.py", "bad.py")
    assert "no entry" in complaint(capsys, "bad.py", "own.img")
    assert "not Python source" in complaint(capsys, "own.img", "other.img")
    assert "name SOURCE.py and IMAGE" in complaint(capsys, "own.py")
    assert (Path("own.py").read_text(), Path("own.img").read_bytes()) == (GOOD, first)
    compile_image("own.py", "own.img")
    assert Path("own.img").read_bytes() != first


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_image_does_not_depend_on_how_the_source_was_saved(encoding):
    Path("a.py").write_text(GOOD)
    Path("b.py").write_text(f"# café\nprint('hello')\n{GOOD}", encoding, newline="\r\n")
    for name in "ab":
        compile_image(f"{name}.py", f"{name}.img")
    assert Path("a.img").read_bytes() == Path("b.img").read_bytes()
