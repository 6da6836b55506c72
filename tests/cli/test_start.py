"""How the package and its command start."""

import signal
import subprocess
import sys

import pytest

from tests.support.command import COMMAND

# Sends itself a signal from where an exception is lost, as the module is about to be imported.
INTERRUPTED = """
import os, runpy, signal, sys

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"

class Sender:
    def __del__(self):
        os.kill(os.getpid(), {ending:d})

sys.addaudithook(lambda event, facts: event == "import" and facts[0] == {module!r} and Sender())
sys.argv = ["paircore", "curve", "list"]
runpy.run_module("paircore", run_name="__main__")
"""


def python(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("module", "ending"),
    [("click", signal.SIGINT), ("paircore.curves", signal.SIGINT), ("click", signal.SIGTERM)],
)
def test_an_interrupt_during_the_imports_ends_as_a_later_one_does(module, ending):
    run = python(INTERRUPTED.format(module=module, ending=ending))
    assert (run.returncode, run.stdout, run.stderr) == (130, "", "paircore: interrupted\n")


def test_nothing_is_imported_before_an_interrupt_can_be_caught():
    script = "import sys; old = {*sys.modules}; import paircore.cli; print(*{*sys.modules} - old)"
    assert sorted(python(script).stdout.split()) == ["paircore", "paircore.cli"]


def test_the_public_names_are_there_however_they_are_asked_for():
    run = python("""
import pickle, paircore
from paircore import *
assert {"pair", "InputError"} <= {*paircore.__all__} <= {*dir(paircore)} & {*globals()}
assert pickle.loads(pickle.dumps(pair)) is paircore.pair
assert paircore.language and not hasattr(paircore, "absent")
""")
    assert run.returncode == 0, run.stderr


def test_the_module_runs_as_the_command():
    run = subprocess.run([*COMMAND, "absent"], capture_output=True, text=True)
    assert (run.returncode, run.stderr.startswith("paircore: No such command")) == (2, True)
