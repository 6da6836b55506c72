"""Running outside tools: what a failure says, and what an interruption leaves."""

import os
import select
import signal
import subprocess
import sys

import pytest

from paircore.errors import ToolError
from paircore.toolchain.tools import Tool, find_tool

SHELL = Tool("shell", ("sh", "-c"), dict(os.environ), "")


def test_a_missing_tool_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolError, match="apt-get install opensta"):
        find_tool("sta")


def test_a_failure_shows_the_first_error_of_a_long_log():
    with pytest.raises(ToolError, match=r"status 7\n  a\.c:1: error: cause\n") as failure:
        SHELL.run("seq 500; echo 'a.c:1: error: cause' >&2; seq 500; exit 7")
    assert len(str(failure.value).splitlines()) < 30


def test_a_failure_without_an_error_line_shows_the_end_of_the_log():
    with pytest.raises(ToolError, match=r"499\n  500$"):
        SHELL.run("seq 500; exit 1")


def test_ctrl_c_ends_the_children_of_a_tool(tmp_path):
    os.mkfifo(tmp_path / "held")
    script = """
import os, signal
from paircore.toolchain.tools import Tool

signal.signal(signal.SIGINT, signal.default_int_handler)
Tool("shell", ("sh", "-c"), dict(os.environ), "").run("(sleep 0.5; exec sleep 30 >held) & wait")
"""
    command = [sys.executable, "-c", script]
    with (
        subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as caller,
        (tmp_path / "held").open() as held,
    ):
        caller.send_signal(signal.SIGINT)
        # The pipe reaches its end only when the sleeper that holds it is gone.
        assert select.select([held], [], [], 10)[0]
