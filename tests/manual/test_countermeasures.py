"""The table of countermeasures, the source and the tests are held together."""

import re
import subprocess
import sys

import pytest

from paircore.toolchain.tools import SOURCE_ROOT
from verification.countermeasures import read_countermeasures

TABLE = read_countermeasures()


@pytest.fixture(scope="module")
def run_by_ci():
    files = sorted({test.partition("::")[0] for each in TABLE for test in each.tests})
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "-m", "not slow", *files]
    listed = subprocess.run(command, cwd=SOURCE_ROOT, capture_output=True, text=True, check=True)
    return set(re.findall(r"^\S+\.py::\w+", listed.stdout, re.M))


def test_ci_runs_a_test_of_each(run_by_ci):
    assert [each.name for each in TABLE if run_by_ci.isdisjoint(each.tests)] == []


@pytest.mark.parametrize("countermeasure", TABLE, ids=lambda each: each.name)
def test_its_files_and_its_tests_exist(countermeasure):
    assert countermeasure.source
    assert [name for name in countermeasure.source if not (SOURCE_ROOT / name).is_file()] == []
    for file, _, test in (name.partition("::") for name in countermeasure.tests):
        assert f"def {test}(" in (SOURCE_ROOT / file).read_text("utf-8")


def test_no_module_of_the_hardening_is_left_out():
    named = {SOURCE_ROOT / name for each in TABLE for name in each.source}
    assert set((SOURCE_ROOT / "rtl/hardened").iterdir()) - named == set()
