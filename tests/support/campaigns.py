"""What the tests of `make faults` and `make leakage` need."""

import os

import pytest

from paircore.errors import ToolError
from paircore.toolchain.estimates import llvm_tool
from paircore.toolchain.tools import find_tool

UNITS = r"u_(adder|multiplier|normaliser)|u_regfile.*\.read_q"  # their flip-flops' names


@pytest.fixture(scope="module", autouse=True)
def simulator_tools():
    try:
        find_tool("yosys"), llvm_tool("opt"), llvm_tool("llc")
    except ToolError as error:
        if os.environ.get("PAIRCORE_REQUIRE_CPUS"):
            raise
        pytest.skip(str(error))


def seen(bench, flips):
    """Every outcome that one of these flips has."""
    return {o for outcomes in bench.simulator.play(map(bench.outcomes, flips)) for o in outcomes}
