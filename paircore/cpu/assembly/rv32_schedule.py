"""Orders straight-line RV32IM code for VexRiscv, which issues one instruction a cycle, in order."""

import re
from collections.abc import Sequence

# The cycles until a result can be used. Every other result is there for the next instruction.
_LATENCIES = {"lw": 3, "mul": 3, "mulhu": 3, "slli": 2, "srli": 2}
_REGISTER = re.compile(r"\b[ast]\d+\b")


def scheduled(lines: Sequence[str]) -> list[str]:
    """Longest chain first. No load may read what one of these stores writes."""
    waits = _waits(lines)
    chains = [0] * len(lines)
    for i in reversed(range(len(lines))):
        for earlier, cycles in waits[i].items():
            chains[earlier] = max(chains[earlier], cycles + chains[i])

    issued: dict[int, int] = {}
    now = 0
    while len(issued) < len(lines):
        now, _, chosen = min(
            (max([now, *(issued[j] + cycles for j, cycles in wait.items())]), -chains[i], i)
            for i, wait in enumerate(waits)
            if i not in issued and wait.keys() <= issued.keys()
        )
        issued[chosen] = now
        now += 1
    return [lines[i] for i in issued]


def _waits(lines: Sequence[str]) -> list[dict[int, int]]:
    """For each instruction, the earlier ones that it must follow, and by how many cycles."""
    waits: list[dict[int, int]] = []
    writers: dict[str, int] = {}
    users: dict[str, list[int]] = {}  # since the last write
    for i, line in enumerate(lines):
        read = _REGISTER.findall(line)
        written = [] if line.startswith("sw ") else [read.pop(0)]
        wait = {j: 1 for register in written for j in users.get(register, ())}
        for register in read:
            users.setdefault(register, []).append(i)
            if register in writers:
                writer = writers[register]
                wait[writer] = _LATENCIES.get(lines[writer].split()[0], 1)
        for register in written:
            writers[register], users[register] = i, [i]
        waits.append(wait)
    return waits
