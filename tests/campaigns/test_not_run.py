"""A run of the tests ends by saying what it did not run."""

import os
import subprocess
import sys

import pytest

from paircore.toolchain.tools import SOURCE_ROOT

SAMPLE = """
import pytest

@pytest.mark.parametrize("n", range(3))
def test_a(n): pytest.skip("needs a tool")

@pytest.mark.slow
@pytest.mark.parametrize("n", range(2))
def test_b(n): pass
"""


@pytest.mark.parametrize("workers", ["0", "2"])
def test_the_summary_counts_each_reason_once(tmp_path, workers):
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    (tmp_path / "test_whole.py").write_text("import pytest\npytest.importorskip('x0', reason='x')")
    plugins = "-p", "tests.support.not_run", "-p", "xdist", "-n", workers
    log = subprocess.check_output(
        [sys.executable, "-m", "pytest", *plugins, "-m", "not slow"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(SOURCE_ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        text=True,
    )
    assert [line.strip() for line in log.splitlines()[-4:-1]] == [
        "3 skipped: needs a tool",
        "1 skipped: x",
        "2 left out: slow; `make test-slow` runs them",
    ]
