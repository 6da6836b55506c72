"""The C library behind Python: its walker, its own refusals, and exceptions in its callbacks."""

import os
import re
import signal
from dataclasses import dataclass, field, replace
from hashlib import sha256

import pytest
from py_ecc.bls.hash_to_curve import hash_to_field_FQ2

from paircore import InputError, MismatchError, ToolError
from paircore.curves import curve_named
from paircore.formats import expanders
from paircore.formats.bls import Signed
from paircore.formats.given import Given, one
from paircore.formats.place import Place
from paircore.formats.tags import parse_tag
from paircore.jobs.layout import Chunks, Each, Field, Interleaved
from paircore.jobs.session import Job, Session
from paircore.jobs.signatures import batch_layout
from paircore.jobs.task import Answer
from paircore.machine.isa import Fault
from paircore.microcode.design import Design
from paircore.microcode.groups import G1, G2
from paircore.protocols import builds
from paircore.protocols.binding import Library
from paircore.protocols.bls import Suite
from paircore.protocols.hashing import hashed
from tests.support.signatures import key, uncompressed

BLS, TAG = curve_named("bls12-381"), parse_tag("MINE")
INFINITY = b"\xc0".ljust(96, b"\0")


@dataclass
class Scripted:
    """A target that gives whatever `answer` returns."""

    answer: object
    design: Design = field(default_factory=lambda: Design(BLS, 64))
    tasks: list = field(default_factory=list)
    integer_words = 12

    def run(self, task):
        self.tasks.append(task)
        return self.answer()


def raising(error):
    def answer():
        raise error

    return answer


@pytest.mark.parametrize(
    ("answer", "raised"),
    [
        (raising(ToolError("no simulator")), ToolError),
        (raising(SystemExit(3)), SystemExit),
        (lambda: os.kill(os.getpid(), signal.SIGINT), KeyboardInterrupt),
        (lambda: Answer([], Fault.CALL_STACK, 0), MismatchError),
        *((lambda n=n: Answer([1] * n, Fault.NONE, 0), MismatchError) for n in (0, 1, 3, 4)),
    ],
)
def test_whatever_goes_wrong_in_a_job_comes_out(answer, raised, capfd, foreground):
    with pytest.raises(raised):
        hashed(Session(Scripted(answer)), G1, [b"a"], TAG)
    assert capfd.readouterr().err == ""


def test_an_interrupt_in_a_hash_function_comes_out_and_no_job_runs(monkeypatch):
    class Interrupted:
        digest_size, block_size = 64, 128

        def update(self, _):
            raise KeyboardInterrupt

    monkeypatch.setitem(expanders.EXPANDERS, "XMD:SHA-512", Interrupted)
    target = Scripted(None)
    with pytest.raises(KeyboardInterrupt):
        hashed(Session(target), G1, [b"a"], replace(TAG, expander="XMD:SHA-512"))
    assert not target.tasks


@pytest.fixture
def rearranged(monkeypatch):
    """A batch whose layout has every kind of part."""
    layout = batch_layout(Design(BLS, 64), G2)
    pk, sig, u = (
        next(x for part in layout.inputs for x in part.fields if x.name == name)
        for name in ("key", "signature", "u")
    )
    padding = Field("padding", "", 1, encode=None)
    weight = Interleaved(Field("weight", "", flags=16), 4)
    layout = replace(layout, inputs=(Chunks(2, (Each((pk, u)), padding, weight)), Each((sig,))))
    monkeypatch.setattr(builds, "all_layouts", lambda _: [layout])
    monkeypatch.setattr("secrets.token_bytes", bytes)
    builds.loaded_descriptor.cache_clear()
    yield layout
    builds.loaded_descriptor.cache_clear()


def batch_of(count):
    signed = uncompressed("g1", 1), b"a", INFINITY
    places = [Place("", "batch")[i] for i in range(count)]
    return [Signed(*map(Given, signed, (at[name] for name in Signed._fields))) for at in places]


@pytest.mark.parametrize("count", [1, 2, 5])
def test_the_walker_sends_what_the_layout_says(count, rearranged):
    target = Scripted(lambda: Answer([1], Fault.NONE, 0))
    assert Suite(Session(target), G1, TAG).verify_batch(batch_of(count), False) == (True, None)
    u = [int(n) for each in hash_to_field_FQ2(b"a", 2, TAG.data, sha256) for n in each.coeffs]

    def row(item):
        random = int.from_bytes(sha256(bytes(32) + item.to_bytes(2)).digest(), "little")
        weight = [random >> at & 1 for at in range(64)]
        values = {"key": BLS.g1, "signature": None, "u": u, "weight": weight}
        return {name: (value, Place("")) for name, value in values.items()}

    assert target.tasks == [Session(target).task(Job(rearranged, [*map(row, range(count))]))]


@pytest.mark.parametrize(
    ("fault", "words", "blamed"),
    [
        (Fault.NOT_IN_G1, 27, "[0].pk"),
        (Fault.NOT_ON_CURVE, 76, "[1].pk"),
        (Fault.NOT_IN_G1, 290, "[1].pk"),
        (Fault.NOT_IN_G1, 291, "[2].pk"),
        (Fault.NOT_IN_G2, 441 + 102, "[1].sig"),
    ],
)
def test_a_fault_is_blamed_on_the_last_point_of_its_group(fault, words, blamed, rearranged):
    suite = Suite(Session(Scripted(lambda: Answer([], fault, words))), G1, TAG)
    with pytest.raises(InputError, match=f"^batch{re.escape(blamed)}: "):
        suite.verify_batch(batch_of(3), False)


def test_every_error_and_element_has_its_name():
    ffi, library = builds.loaded_library()
    for kind in ("error", "element"):
        names, name_of = (
            ffi.typeof(f"pclib_{kind}").elements,
            getattr(library, f"pclib_{kind}_name"),
        )
        wanted = [*(names[i].removeprefix("PCLIB_").lower() for i in sorted(names)), "unknown"]
        assert [ffi.string(name_of(i)).decode() for i in range(len(wanted))] == wanted


def test_a_careless_call_is_refused_before_any_job():
    library = Library(Session(Scripted(None)))
    c, device, span = library.c, library.device, library.span
    pk, sig, out = span(key("g1", 1)), span(INFINITY), library.output(200)
    keys, sigs = (library.spans([one(x, "")] * 2) for x in (key("g1", 1), INFINITY))

    def suite(**members):
        return library.new("pclib_suite", **{"tag": library.tag(TAG)[0], "group": 2} | members)

    same_tags, no_tag = suite(proof_dst=span(TAG.data)), suite(tag=[span(b"")])
    for error, expected in [
        (c.pclib_bls_verify(device, suite(group=0), pk, pk, sig, 0), "BAD_ARGUMENT"),
        (c.pclib_bls_verify(device, suite(scheme=3), pk, pk, sig, 0), "BAD_ARGUMENT"),
        (c.pclib_bls_verify(device, no_tag, pk, pk, sig, 0), "WRONG_LENGTH"),
        (c.pclib_bls_verify_proof(device, suite(), pk, sig), "WRONG_LENGTH"),
        (c.pclib_bls_verify_proof(device, same_tags, pk, sig), "BAD_ARGUMENT"),
        (c.pclib_bls_fast_aggregate_verify(device, suite(), keys, 0, pk, sig, 0), "BAD_COUNT"),
        (c.pclib_bls_batch_verify(device, suite(), keys, keys, sigs, 0, 0, pk), "BAD_COUNT"),
        (
            c.pclib_bls_batch_verify(device, suite(), keys, keys, sigs, 2, 0, span(b"")),
            "WRONG_LENGTH",
        ),
        (c.pclib_add(out, 48, device, 1, keys, 1 << 16, 0), "BAD_COUNT"),
        (c.pclib_add(out, 47, device, 1, keys, 2, 0), "WRONG_LENGTH"),
        (c.pclib_bls_aggregate(out, 192, device, suite(), sigs, 2), "WRONG_LENGTH"),
        (c.pclib_bls_aggregate_verify(device, suite(), keys, keys, 2, sig, 0, [0], 1), "NO_ROOM"),
    ]:
        assert error == getattr(c, f"PCLIB_{expected}")
    assert not library.session.target.tasks


def test_the_caller_may_supply_sha_256():
    library, used = Library(Session(Scripted(None))), []

    @library.ffi.callback("bool(void *, uint8_t *, size_t, const pclib_bytes *, size_t)")
    def digest(_, out, size, parts, count):
        used.append(b"".join(library.ffi.buffer(x.data, x.size)[:] for x in parts[0:count]))
        library.ffi.memmove(out, sha256(used[-1]).digest(), size)
        return True

    def expanded():
        out, given = library.output(70), (library.device, library.tag(TAG), library.span(b"a"))
        library.call("expand_message", out, len(out), *given)
        return bytes(out)

    own = expanded()
    library.device.sha256 = library.new(
        "pclib_hash", digest=digest, digest_bytes=32, block_bytes=64
    )
    assert (expanded(), len(used)) == (own, 4)
