"""The operations that the system runs, each with inputs whose answers are known."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from paircore.benchmarks import samples
from paircore.curves import Curve
from paircore.formats.given import Given
from paircore.formats.tags import parse_tag
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.jobs.task import Target, to_words
from paircore.machine.bits import ceiling
from paircore.microcode.groups import G1, G2
from paircore.protocols.bls import Suite
from paircore.protocols.hashing import suite_name
from paircore.riscv_system.firmware import Report

_FALSE = 1  # PCLIB_FALSE


@dataclass(frozen=True)
class Case:
    fields: Sequence[bytes]  # as the operation's file in firmware/soc takes them
    status: int = 0
    words: Sequence[int] = ()

    def is_met_by(self, report: Report) -> bool:
        return (report.status, report.words) == (self.status, tuple(self.words))


@dataclass(frozen=True)
class Operation:
    cases: Callable[[Target], list[Case]]  # the first is timed; the target helps to make them
    lacking: Callable[[Curve], str | None]  # why the curve has no such operation


def _pairing(target: Target) -> list[Case]:
    rows = pair_rows(samples.pairs(target.design.curve, 1), samples.PLACE)
    pair = array("I", Session(target).task(Job(pairing_layout(target.design), rows)).words)
    return [Case([pair.tobytes()], words=to_words(samples.in_gt(target), target.integer_words))]


def _bls_verify(target: Target) -> list[Case]:
    curve = target.design.curve
    dst = f"BLS_SIG_{suite_name(curve, G2)}POP_".encode()
    suite = Suite(Session(target), G1, parse_tag(dst))
    secret = Given(_scalar(curve, *samples.numbers("secret", 1, curve.r)), samples.PLACE)
    signed, other = (sha256(text).digest() for text in (b"signed", b"other"))
    key, signature = suite.public_key(secret), suite.sign(secret, Given(signed, samples.PLACE))
    return [Case([dst, key, signed, signature]), Case([dst, key, other, signature], _FALSE)]


def _scalar(curve: Curve, number: int) -> bytes:
    return number.to_bytes(ceiling(curve.r.bit_length(), 8))


def _lacks_protocols(curve: Curve) -> str | None:
    return None if curve.degree == 12 else "the protocols need a BN or BLS12 curve"


OPERATIONS = {
    "pairing": Operation(_pairing, lambda _: None),
    "bls-verify": Operation(_bls_verify, _lacks_protocols),
}
