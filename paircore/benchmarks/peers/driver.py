"""Runs a peer's driver.

A driver is called as `driver CURVE OPERATION SECONDS`. Each line of its input is a kind (`g1`,
`g2`, `scalar` or `field`) and hex numbers, or `bytes` and a hex string. It prints the result of
one run, a hex number to a line, then repeats the operation in batches of 0.1 ms or more and prints
its best nanoseconds.

product, fixed-argument, final-exponentiation: the pairing.
miller-loop: the pairing too, since libraries scale their lines differently.
check: 1 if the points are valid and the product is 1.
groth16: the same for a proof. G1 is A, alpha, C, IC; G2 is B, beta, delta, gamma.
g1-multiply, g2-multiply: the point times the scalar, from affine to affine.
fp2-multiply and the like: x becomes x * y, where x and y are the starts of two `field` lines.

These go from bytes to a verdict, or to a compressed point. They give 0 for input that they refuse.
bls-verify: the tag, a key in G1, the message and the signature.
bls-sign: the tag, the secret key and the message.
kzg-verify: [tau] in G2, which is prepared beforehand; the commitment, z, y and the proof.
g1-msm: uncompressed points, and then as many scalars.
"""

import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from paircore.curves import G1, G2
from paircore.errors import ToolError


@dataclass(frozen=True)
class Request:
    operation: str
    g1: Sequence[G1] = ()
    g2: Sequence[G2] = ()
    scalars: Sequence[int] = ()
    fields: Sequence[Sequence[int]] = ()
    strings: Sequence[bytes] = ()

    def text(self) -> str:
        lines: list[tuple[str, Sequence[int]]] = [
            *(("g1", p) for p in self.g1),
            *(("g2", (*x, *y)) for x, y in self.g2),
            *(("scalar", (k,)) for k in self.scalars),
            *(("field", numbers) for numbers in self.fields),
        ]
        numbers = "".join(f"{kind} {' '.join(f'{n:x}' for n in row)}\n" for kind, row in lines)
        return numbers + "".join(f"bytes {string.hex()}\n" for string in self.strings)


@dataclass(frozen=True)
class Reply:
    numbers: list[int]
    nanoseconds: float


def ask(drivers: Path, curve: str, request: Request, seconds: float) -> Reply:
    command = [str(drivers / curve), curve, request.operation, f"{seconds:f}"]
    try:
        run = subprocess.run(command, input=request.text(), capture_output=True, text=True)
    except OSError as error:
        raise ToolError(f"cannot start its driver: {error}") from None
    if run.returncode != 0:
        raise ToolError(f"its driver failed with status {run.returncode}: {run.stderr[:300]}")
    *numbers, nanoseconds = run.stdout.split()
    return Reply([int(number, 16) for number in numbers], float(nanoseconds))
