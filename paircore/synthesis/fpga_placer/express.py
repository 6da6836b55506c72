"""Gives the wires of late paths the quickest routes, and makes the other nets yield to them.

nextpnr's router misjudges which paths are late (see delays.py), and it never returns to a wire
that crowding has sent on a detour. So it first routes the late wires alone on the chip. Those
routes are then reserved, and it routes every net that has no route, or that they displace.
"""

import re
from collections.abc import Collection, Mapping
from typing import Any

from paircore.errors import MismatchError
from paircore.synthesis.fpga_placer.delays import Pin

Module = dict[str, Any]  # as nextpnr writes it
Routes = Mapping[str, str]  # of each net: wire;switch;strength;wire;switch;strength and so on

_RESERVED = "3"  # the strength of a wire that only its own net may use
_OPEN = ["x"]  # a pin's bits
_SHARED = ("CE", "LSR")  # nextpnr checks that the flip-flops of a tile agree on these
# These have no command-line options. On a full chip, the search is greedy and shuns taken wires.
_THOROUGH = {"router2/estimateWeight": "1.0", "timing_driven": "0"}
_GREEDY = {"router2/estimateWeight": "2.0", "router2/initCurrCongWeight": "3.0"}
_CROSSED = re.compile(r"(X\d+/Y\d+)/\w+_[CD](\d)->\w+_[AB]\d_SLICE")  # a switch at a table's pins


def routes_of(module: Module) -> Routes:
    nets = module["netnames"].items()
    return {name: x for name, net in nets if (x := net["attributes"].get("ROUTING", "").strip())}


def alone(module: Module, sinks: Collection[Pin], earlier: Routes) -> Module:
    """Only the wires to these pins, with the routes that some of them have been given."""
    nets = {module["cells"][cell]["connections"][pin][0] for cell, pin in sinks}
    cells = {}
    for name, cell in module["cells"].items():
        pins, directions = cell["connections"], cell["port_directions"]
        driving = {pin for pin in pins if directions[pin] == "output" and pins[pin][0] in nets}
        if kept := driving | {pin for pin in pins if (name, pin) in sinks}:
            left_open = {pin: _OPEN for pin in pins if pin not in (*kept, *_SHARED)}
            cells[name] = cell | {"connections": pins | left_open}
    names = {
        name: net for name, net in module["netnames"].items() if nets.intersection(net["bits"])
    }
    return _with(module | {"cells": cells, "netnames": names, "ports": {}}, earlier, _THOROUGH)


def around(module: Module, express: Routes, earlier: Routes) -> Module:
    """The whole design, with the express routes, and the earlier ones that keep clear of them."""
    taken = {wire for route in express.values() for wire in route.split(";")[::3]}
    routes = {name: x for name, x in earlier.items() if taken.isdisjoint(x.split(";")[::3])}
    for name, route in express.items():
        fields = route.split(";")
        routes[name] = ";".join(_RESERVED if n % 3 == 2 else x for n, x in enumerate(fields))
    return _with(module, routes, _GREEDY)


def require_sound_carries(module: Module, routes: Routes) -> None:
    """The router may exchange a table's inputs, but a carry is made from the pins A and B only.
    nextpnr forgets that for a cell that it reads as placed already, so ours only ask for sites."""
    cells = (it for it in module["cells"].values() if it["parameters"].get("MODE") == "CCU2")
    carries = {cell["attributes"]["BEL"] for cell in cells}
    for tile, slot in _CROSSED.findall(";".join(routes.values())):
        if (site := f"{tile}/SLICE{'ABCD'[int(slot) // 2]}.K{int(slot) % 2}") in carries:
            raise MismatchError(f"nextpnr has routed the carry at {site} through the wrong pins")


def keep_open_pins(module: Module) -> None:
    """nextpnr would drop a pin that has no bits, and then fail to tie it high or low."""
    for cell in module["cells"].values():
        cell["connections"] = {pin: bits or _OPEN for pin, bits in cell["connections"].items()}


def _with(module: Module, routes: Routes, settings: Mapping[str, str]) -> Module:
    names = {
        name: net | {"attributes": net["attributes"] | {"ROUTING": routes.get(name, " ")}}
        for name, net in module["netnames"].items()
    }
    return module | {"netnames": names, "settings": module["settings"] | settings}
