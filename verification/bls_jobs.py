"""The jobs that `make faults` and `make leakage` study: BLS signatures in G2, on bls12-381."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from random import Random
from typing import Any, NamedTuple

from paircore.curves.groups import Point, multiple
from paircore.formats.elements import Element, flattened
from paircore.formats.place import Place
from paircore.jobs import fields, multiples, signatures
from paircore.jobs.hashing import hash_layout
from paircore.jobs.layout import Each, Field, Layout, Part, Row
from paircore.jobs.session import Job as Request
from paircore.jobs.session import Session
from paircore.microcode.groups import G2, recoding
from paircore.targets.choice import choose_target
from paircore.targets.core import Core, Job, words_of
from paircore.toolchain.roms import Rom
from verification.simulator.core import Simulator

CURVE = "bls12-381"
PLAIN, HARDENED = "suite", "hardened"


class Case(NamedTuple):
    job: Job
    right: list[int]  # the words that it must send
    twin: Job | None = None  # a verification that holds, and differs in one bit of its input


class Signed(NamedTuple):
    secret: int
    key: Element
    u: list[int]  # the message, hashed to the field
    hashed: Point
    signature: Point


@dataclass(frozen=True)
class Signer:
    """Makes the jobs for one profile, as the protocol library sends them."""

    target: Core

    @cached_property
    def rom(self) -> Rom:
        return self.target.rom(hash_layout(self.target.design, G2).source)

    @cached_property
    def simulator(self) -> Simulator:
        return Simulator(self.rom)

    def secret(self, rng: Random) -> int:
        return rng.randrange(1, self.target.design.curve.r)

    def point(self, rng: Random) -> Point:
        return multiple(self._lifted(self.target.design.curve.g2), self.secret(rng))

    def signed(self, rng: Random) -> Signed:
        """The hash comes from the C model, and the rest from plain numbers."""
        curve, secret = self.target.design.curve, self.secret(rng)
        u = [rng.randrange(curve.p) for _ in range(fields.hashed(G2).numbers)]
        request = Request(hash_layout(self.target.design, G2), [_row(u=u)])
        hashed = self._lifted(Session(self.target).elements(request)[0])
        key = multiple((curve.field(curve.g1[0]), curve.field(curve.g1[1])), secret)
        assert key
        return Signed(secret, (key[0].re, key[1].re), u, hashed, multiple(hashed, secret))

    def multiplication(self, point: Point, secret: int, shares: Random) -> Job:
        layout = multiples.multiply_layout(self.target.design, G2)
        row = _row(element=_plain(point), scalar=secret)
        return self._job(Request(self._sharing(layout, shares), [row], trusted=True))

    def verification(self, signed: Signed, signature: Point) -> Job:
        layout = self._compressing(signatures.verify_layout(self.target.design, G2))
        rows = [_row(key=signed.key, u=signed.u)]
        return self._job(Request(layout, rows, _row(signature=_plain(signature))))

    def hashes(self, rng: Random, count: int) -> list[Case]:
        layout = hash_layout(self.target.design, G2)
        return [
            Case(self._job(Request(layout, [_row(u=each.u)])), self.words(each.hashed))
            for each in (self.signed(rng) for _ in range(count))
        ]

    def signatures(self, rng: Random, count: int) -> list[Case]:
        """By `bls-sign` where the core has it, and otherwise by `multiply`, from the hash."""
        cases = []
        for each in (self.signed(rng) for _ in range(count)):
            if self.target.design.hardened:
                layout = self._sharing(signatures.sign_layout(self.target.design, G2), rng)
                row = _row(u=each.u, scalar=each.secret, key=each.key)
                job = self._job(Request(layout, once=row, trusted=True))
            else:
                job = self.multiplication(each.hashed, each.secret, rng)
            cases.append(Case(job, self.words(each.signature)))
        return cases

    def forgeries(self, rng: Random, count: int) -> list[Case]:
        """In turn: the true signature's negative, one on another message, and infinity."""
        cases = []
        for number in range(count):
            signed, other = self.signed(rng), self.signed(rng).hashed
            assert signed.signature
            x, y = signed.signature
            false = ((x, -y), multiple(other, signed.secret), None)[number % 3]
            cases.append(Case(self.verification(signed, false), self.verdict(False)))
        return cases

    def near_misses(self, rng: Random, count: int) -> list[Case]:
        """True signatures, but one bit is wrong in a number of the hashed message."""
        cases = []
        for number in range(count):
            signed = self.signed(rng)
            u = list(signed.u)
            u[number % len(u)] ^= 1 << rng.randrange(self.target.design.curve.r.bit_length())
            false, true = (
                self.verification(x, x.signature) for x in (signed._replace(u=u), signed)
            )
            cases.append(Case(false, self.verdict(False), true))
        return cases

    def words(self, point: Point) -> list[int]:
        return words_of(flattened(_plain(point)), self.target.machine)

    def verdict(self, holds: bool) -> list[int]:
        return words_of([holds], self.target.machine)

    def _lifted(self, element: Any) -> Point:
        x, y = (self.target.design.curve.field(*coordinate) for coordinate in element)
        return x, y

    def _job(self, request: Request) -> Job:
        return self.target.job(Session(self.target).task(request), self.rom)

    def _sharing(self, layout: Layout, rng: Random) -> Layout:
        if not self.target.design.hardened:
            return layout
        comb = recoding.variable_comb(self.target.design, G2)
        return _encoding(layout, scalar=lambda k: comb.shared_flags(k, rng))

    def _compressing(self, layout: Layout) -> Layout:
        p = self.target.design.curve.p

        def compressed(point: Element, size: int) -> list[int]:
            numbers = flattened(point) or [0] * 2 * size
            x, y = numbers[:size], numbers[size:][::-1]
            return [*x, *[0] * size, True, y > [-number % p for number in y], point is None]

        return _encoding(
            layout, key=partial(compressed, size=1), signature=partial(compressed, size=2)
        )


@cache
def signer_on(profile: str) -> Signer:
    target = choose_target(CURVE, "model", profile)
    assert isinstance(target, Core)
    return Signer(target)


def _plain(point: Point) -> Element:
    return point and ((point[0].re, point[0].im), (point[1].re, point[1].im))


def _row(**values: object) -> Row:
    return {name: (value, Place(name)) for name, value in values.items()}


def _encoding(layout: Layout, **encoders: Callable[[Any], Sequence[int]]) -> Layout:
    def field(old: Field) -> Field:
        return replace(old, encode=encoders.get(old.name, old.encode))

    def part(old: Part) -> Part:
        if isinstance(old, Each):
            return Each(tuple(map(field, old.fields)))
        return field(old) if isinstance(old, Field) else old

    return replace(layout, inputs=tuple(map(part, layout.inputs)))
