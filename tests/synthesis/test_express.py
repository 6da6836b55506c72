"""Express routes: which wires get them, and what becomes of the other nets."""

import pytest

from paircore.errors import MismatchError
from paircore.synthesis.fpga_placer import express
from paircore.synthesis.fpga_placer.delays import latest_wires

# From one flip-flop to two others: directly by a long wire, and by two short ones and a table.
CELLS = """
(INSTANCE from) (IOPATH CLK Q (1:1:400))
(INSTANCE table\\$1) (IOPATH A F (1:1:900))
(INSTANCE near) (SETUPHOLD (posedge M) (posedge CLK) (0:0:0)
(INSTANCE far) (SETUPHOLD (posedge M) (posedge CLK) (0:0:0)
"""
WIRES = """
(INTERCONNECT from/Q far/M (1:1:1000))
(INTERCONNECT from/Q table\\$1/A (1:1:100))
(INTERCONNECT table\\$1/F near/M (1:1:100))
(INTERCONNECT pad/O table\\$1/B (1:1:9000))
"""


def table(site, mode="LOGIC", **pins):
    return {
        "parameters": {"MODE": mode},
        "attributes": {"BEL": site},
        "connections": {pin: [net] for pin, net in pins.items()},
        "port_directions": {pin: "output" if pin == "F" else "input" for pin in pins},
    }


MODULE = {
    "cells": {
        "first": table("X2/Y2/SLICEA.K0", A=3, F=1),
        "second": table("X2/Y2/SLICEB.K1", "CCU2", A=1, B=3, F=2),
        "third": table("X3/Y2/SLICEA.K0", A=1, F=3),
    },
    "netnames": {f"n{net}": {"bits": [net], "attributes": {}} for net in (1, 2, 3)},
    "settings": {},
}


def test_a_wire_is_as_late_as_the_longest_path_between_registers_through_it():
    assert latest_wires(CELLS, WIRES, 0.5) == [("near", "M"), ("table$1", "A")]
    assert latest_wires(CELLS, WIRES, 1)[2:] == [("far", "M")]


def test_a_late_wire_is_routed_with_nothing_else_on_the_chip():
    alone = express.alone(MODULE, {("second", "A")}, {"n1": "w;p;1", "n2": "v;q;1"})
    assert {name: cell["connections"] for name, cell in alone["cells"].items()} == {
        "first": {"A": ["x"], "F": [1]},
        "second": {"A": [1], "B": ["x"], "F": ["x"]},
    }
    assert express.routes_of(alone) == {"n1": "w;p;1"}


def test_an_express_route_is_reserved_and_displaces_only_the_nets_in_its_way():
    earlier = {"n1": "a;;1;b;p;1", "n2": "c;;1;d;q;1", "n3": "e;;1;b;r;1"}
    whole = express.around(MODULE, {"n1": "a;;1;d;s;1"}, earlier)
    assert express.routes_of(whole) == {"n1": "a;;3;d;s;3", "n3": earlier["n3"]}


def test_a_carry_whose_operand_comes_by_a_third_pin_is_refused():
    def route(pin, slot):
        return {"n1": f"X2/Y2/A{slot}_SLICE;X2/Y2/0_0_{pin}{slot}->0_0_A{slot}_SLICE;1"}

    express.require_sound_carries(MODULE, route("B", 3))
    express.require_sound_carries(MODULE, route("D", 0))
    with pytest.raises(MismatchError, match=r"carry at X2/Y2/SLICEB\.K1"):
        express.require_sound_carries(MODULE, route("D", 3))
