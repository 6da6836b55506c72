"""The verdict of the stand-alone test bench."""

import re
import subprocess

from paircore.errors import MismatchError, ToolError


def run_bench(command, cwd):
    """Runs a built bench, and returns the cycles that it counted."""
    try:
        run = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    except OSError as error:
        raise ToolError(f"cannot start the test bench: {error}") from None
    said = (run.stdout + run.stderr).strip()
    if failure := re.search(r"FAIL: (.*)", said):
        raise MismatchError(f"the test bench failed: {failure[1]}")
    passed = re.search(r"PASS: .* (\d+) cycles", said)
    if run.returncode != 0 or not passed:
        raise ToolError(f"the test bench ended with status {run.returncode}: {said[-2000:]}")
    return int(passed[1])
