"""The wheel is complete. Building and installing it needs a package index."""

import json
import os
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
    with zipfile.ZipFile(wheel) as archive:
        assert wanted - set(archive.namelist()) == set()


def test_installed_outside_the_checkout_it_pairs_on_the_rtl(wheel, tmp_path):
    environment = os.environ | {"PAIRCORE_CACHE": str(tmp_path / "cache"), "PYTHONPATH": ""}

    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=environment)

    run(sys.executable, "-m", "venv", "venv")
    run(tmp_path / "venv/bin/pip", "install", wheel)
    result = json.loads(run(tmp_path / "venv/bin/paircore", "pair", "--json"))
    assert tuple(int(number, 16) for number in result["gt"]) == curve_named("bn258").gt
