"""The operations that the system runs, each with inputs whose answers are known."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from paircore.benchmarks import samples
from paircore.curves import Curve
from paircore.formats.elements import Element
from paircore.formats.given import Given
from paircore.formats.tags import parse_tag
from paircore.jobs.pairings import pair_rows, pairing_layout
from paircore.jobs.session import Job, Session
from paircore.jobs.task import Target, to_words
from paircore.machine.bits import ceiling
from paircore.microcode.groups import G1, G2, Group
from paircore.protocols.binding import Library
from paircore.protocols.bls import Suite
from paircore.protocols.groth16 import Verifier
from paircore.protocols.hashing import suite_name
from paircore.protocols.kzg import prepared_setup
from paircore.protocols.points import converted, to_uncompressed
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


def _groth16(target: Target) -> list[Case]:
    curve, session = target.design.curve, Session(target)
    key, proof, inputs = samples.groth16_case(curve)
    points = ((G1, "a"), (G2, "b"), (G1, "c"))
    data = b"".join(_compressed(session, group, proof.named[name][0]) for group, name in points)
    known, (public,) = [Verifier(session, key).prepare().words, data], inputs.numbers
    return [
        Case([*known, _scalar(curve, public)]),
        Case([*known, _scalar(curve, public ^ 1)], _FALSE),
    ]


def _kzg_verify(target: Target) -> list[Case]:
    """Whoever knows the set-up's tau can solve for the commitment."""
    curve, session = target.design.curve, Session(target)
    tau, z, y, quotient = samples.numbers("kzg", 4, curve.r)
    in_g2 = Given(_compressed(session, G2, samples.in_g2(curve, tau)), samples.PLACE)
    setup = prepared_setup(session, None, in_g2, with_lines=True)
    commitment, proof = (
        _compressed(session, G1, samples.in_g1(curve, k))
        for k in (y + quotient * (tau - z), quotient)
    )
    return [
        Case([setup, commitment, _scalar(curve, z), _scalar(curve, claim), proof], status)
        for claim, status in ((y, 0), (y ^ 1, _FALSE))
    ]


def _compressed(session: Session, group: Group, point: Element) -> bytes:
    data = to_uncompressed(point, group, Library(session).point_bytes(group, compressed=False))
    assert data
    return converted(session, group, [Given(data, samples.PLACE)], compressed=True)[0]


def _scalar(curve: Curve, number: int) -> bytes:
    return number.to_bytes(ceiling(curve.r.bit_length(), 8))


def _lacks_protocols(curve: Curve) -> str | None:
    return None if curve.degree == 12 else "the protocols need a BN or BLS12 curve"


OPERATIONS = {
    "pairing": Operation(_pairing, lambda _: None),
    "bls-verify": Operation(_bls_verify, _lacks_protocols),
    "groth16": Operation(_groth16, _lacks_protocols),
    "kzg-verify": Operation(_kzg_verify, _lacks_protocols),
}
