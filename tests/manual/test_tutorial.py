"""The tutorial's files and commands, taken from the page, give the right answers."""

import re
import shlex
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from paircore.cli import main
from paircore.curves import curve_named
from tests.support.cpus import require_cpu
from tests.support.plain_groups import g1_multiple, gt_power

PAGE = (Path(__file__).resolve().parents[2] / "docs/tutorial.md").read_text()
*BLOCKS, BENCH = re.findall(r"```sh\n(.*?)```", PAGE, re.S)
CURVE = curve_named("bn254")


@pytest.fixture
def printed(tmp_path, monkeypatch, capsys):
    """Follows the page up to its test bench, and gives each subcommand's outputs."""
    require_cpu("x86-64")
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r"Save \w+ as `(.+?)`.*?```\w+\n(.*?)```", PAGE, re.S):
        Path(name).write_text(text)
    outputs = defaultdict(list)
    for line in "".join(BLOCKS).splitlines():
        _, *arguments = shlex.split(line)
        assert main(arguments) == 0, line
        outputs[arguments[0]].append(capsys.readouterr().out)
    return outputs


def test_the_tutorial_works_as_written(printed):
    point, squared = g1_multiple(CURVE, (1, 2), 181), gt_power(CURVE, CURVE.gt, 2)
    numbers = [tuple(int(n, 16) for n in re.findall(r"0x\w+", run)) for run in printed["run"]]
    assert numbers == [point, point, point, squared, point]
    assert f"```\n{printed['run'][0]}```" in PAGE
    rtl, model, _, small = re.findall(r"cycles  ([\d,]+),", "".join(printed["run"]))
    assert rtl == model
    assert f"takes {small} cycles in place of {model}" in PAGE
    assert re.findall(r"^(\w+):  ; public", *printed["listing"], re.M) == ["receive_point"]

    assert f"{small} cycles" in printed["export"][0]
    assert BENCH in Path("my_core/README.md").read_text()
    assert f"{point[0] % (1 << 32):08x}" in Path("my_core/sim/pc_job_pkg.sv").read_text()
    assert list(Path("my_library").rglob("*.a"))


@pytest.mark.slow
def test_the_exported_bench_passes(printed):
    run = subprocess.run(["sh", "-ec", BENCH], cwd="my_core", capture_output=True, text=True)
    assert run.returncode == 0 and "PASS" in run.stdout, run.stderr
