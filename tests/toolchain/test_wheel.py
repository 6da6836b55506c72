"""The wheel is complete. Building and installing it needs a package index."""

import json
import os
import re
import subprocess
import sys
import zipfile

import pytest

from paircore.curves import curve_named
from paircore.toolchain.tools import SOURCE_ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, SOURCE_ROOT]
    subprocess.run(build, check=True)
    (path,) = folder.glob("*.whl")
    return path


def test_the_wheel_carries_every_source_and_data_file(wheel):
    prefixes = {"paircore": ""} | dict.fromkeys(
        ("rtl", "model", "sim", "firmware", "boards"), "paircore/sources/"
    )
    wanted = {
        prefix + path.relative_to(SOURCE_ROOT).as_posix()
        for folder, prefix in prefixes.items()
        for path in (SOURCE_ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    wanted.add("paircore/sources/figures/record.json")
    with zipfile.ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs commands beside an environment that is not activated, under an awkward path."""
    folder = tmp_path_factory.mktemp("user") / "Zoë's work (new)"
    folder.mkdir()
    settings = {"PAIRCORE_CACHE": str(folder / "cache"), "PYTHONPATH": "", "PATH": os.defpath}

    def run(*command):
        return subprocess.check_output(command, cwd=folder, env=os.environ | settings, text=True)

    run(sys.executable, "-m", "venv", "venv")
    run("venv/bin/pip", "install", wheel)
    return run


def test_installed_outside_the_checkout_it_pairs_on_the_rtl(installed):
    result = json.loads(installed("venv/bin/paircore", "pair", "--json"))
    assert tuple(int(number, 16) for number in result["gt"]) == curve_named("bn258").gt


def test_installed_its_export_runs_as_its_readme_says(installed):
    installed("venv/bin/python", "-m", "paircore", "export", "my core")
    script = re.search(r"```sh\n(.*?)```", installed("cat", "my core/README.md"), re.S)[1]
    assert "PASS" in installed("sh", "-ec", f"cd 'my core'\n{script}")
