"""The tutorial's files and commands, taken from the page, give the right point."""

import re
import shlex
from pathlib import Path

from paircore.cli import main
from paircore.curves import curve_named
from tests.support.cpus import require_cpu

PAGE = (Path(__file__).resolve().parents[2] / "docs/tutorial.md").read_text()


def multiple(k, point, p):
    """By repeated affine addition."""
    (x1, y1) = (x, y) = point
    for _ in range(k - 1):
        slope = 3 * x * x * pow(2 * y, -1, p) if x == x1 else (y - y1) * pow(x - x1, -1, p)
        x = (slope * slope - x - x1) % p
        y = (slope * (x1 - x) - y1) % p
    return [x, y]


def test_the_tutorial_works_as_written(tmp_path, monkeypatch, capsys):
    require_cpu("x86-64")
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r"Save \w+ as `(.+?)`.*?```\w+\n(.*?)```", PAGE, re.S):
        Path(name).write_text(text)
    printed = {"compile": [], "run": [], "listing": []}
    for line in "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.S)).splitlines():
        _, *arguments = shlex.split(line)
        assert main(arguments) == 0, line
        printed[arguments[0]].append(capsys.readouterr().out)

    expected = multiple(181, (1, 2), curve_named("bn254").p)
    for output in printed["run"]:
        assert [int(number, 16) for number in re.findall(r"0x\w+", output)] == expected
    assert f"```\n{printed['run'][0]}```" in PAGE
    rtl, model, small = re.findall(r"cycles  ([\d,]+),", "".join(printed["run"]))
    assert rtl == model
    assert f"takes {small} cycles in place of {model}" in PAGE
    assert re.findall(r"^(\w+):  ; public", *printed["listing"], re.M) == ["receive_point"]
