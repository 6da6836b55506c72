"""The protocol library on a hardened core, and keys that are stored as two shares on any device."""

import json
import re
from dataclasses import dataclass, field, replace

import pytest
from cffi import FFI
from py_ecc import optimized_bls12_381 as ecc

import paircore
from paircore import InputError, MismatchError
from paircore.cli import main
from paircore.curves import curve_named
from paircore.exports.driver import DRIVER
from paircore.formats.given import one
from paircore.formats.tags import parse_tag
from paircore.jobs.session import Session
from paircore.jobs.task import Answer
from paircore.machine.isa import Fault
from paircore.microcode.groups import G1
from paircore.protocols.binding import Library
from paircore.protocols.bls import Suite
from paircore.targets.choice import choose_target
from paircore.targets.core import simulate
from tests.support.configurations import slow
from tests.support.signatures import OTHER, PACK, key, sign, tag

R = curve_named("bls12-381").r
SECRET = 7**90 % R
HARDENED, SUITE = ({"on": "model", "profile": name} for name in ("hardened", "suite"))


@dataclass
class Watched:
    """A core whose tasks are kept. `meddle` may answer for it."""

    profile: str = "hardened"
    meddle: object = None
    tasks: list = field(default_factory=list)
    answers: list = field(default_factory=list)

    def __post_init__(self):
        self.core = choose_target("bls12-381", "model", self.profile)
        self.design, self.integer_words = self.core.design, self.core.integer_words

    def run(self, task):
        self.tasks.append(task)
        self.answers.append(self.meddle(self.core, task) if self.meddle else self.core.run(task))
        return self.answers[-1]


def called(target, function, shares, *message, dst=None):
    """The error's name, the output, and the blame. Keys are in G1, and one share is a whole key."""
    library = Library(Session(target))
    c, ffi, parsed = library.c, library.ffi, parse_tag(dst or tag("g1"))
    proofs = library.span(tag("g1").replace("SIG", "POP").encode())
    suite = library.new("pclib_suite", tag=library.tag(parsed)[0], group=2, proof_dst=proofs)
    spans = library.spans([one(k if isinstance(k, bytes) else k.to_bytes(32), "") for k in shares])
    name, secret = (f"{function}_shared", spans) if shares[1:] else (function, spans[0])
    out = ffi.new("uint8_t[]", [1] * (48 if function == "public_key" else 96))
    given = library.device, suite, secret, *map(library.span, message)
    error = getattr(c, f"pclib_bls_{name}")(out, len(out), *given)
    blame = library.device.blame
    element = ffi.string(c.pclib_element_name(blame.element)).decode()
    return ffi.string(c.pclib_error_name(error)).decode(), bytes(out), (element, blame.index)


@pytest.mark.parametrize(
    ("keys", "scheme"), [("g1", "POP"), ("g2", "AUG"), slow("g1", "AUG"), slow("g2", "NUL")]
)
def test_a_hardened_signature_is_py_eccs(keys, scheme):
    signed = paircore.bls_sign(SECRET.to_bytes(32), b"abc", dst=tag(keys, scheme), **HARDENED)
    assert signed.pk == key(keys, SECRET)
    assert signed.sig == sign(keys, [(SECRET, signed.pk * (scheme == "AUG") + b"abc")], scheme)


@pytest.mark.parametrize(("keys", "scheme"), [("g2", "AUG"), slow("g1", "AUG"), slow("g1", "NUL")])
def test_half_the_key_signs_under_a_nonuniform_tag(keys, scheme):
    dst, group = tag(keys, scheme).replace("_RO_", "_NU_"), OTHER[keys]
    signed = paircore.bls_sign(SECRET.to_bytes(32), b"a", dst=dst, **HARDENED)
    message, number = signed.pk * (scheme == "AUG") + b"a", ecc.FQ if group == "g1" else ecc.FQ2
    x, y = paircore.hash_to_curve(message, group=group, dst=dst, **SUITE).point
    assert signed.sig == PACK[group](ecc.multiply((number(x), number(y), number.one()), SECRET))


def test_each_multiplication_gets_fresh_shares_and_the_core_checks_the_signature():
    targets = Watched(), Watched()
    assert len({called(target, "sign", [SECRET], b"a") for target in targets}) == 1
    for target in targets:
        entries = [task.entry for task in target.tasks]
        assert entries == ["random", "multiply", "random", "bls-sign g2"]
    for first, second in zip(*(target.tasks[1::2] for target in targets), strict=True):
        differing = sum(a != b for a, b in zip(first.words, second.words, strict=True))
        assert differing > 220  # half of some 640 flags


@pytest.mark.parametrize("profile", ["hardened", "suite"])
def test_two_shares_act_as_their_sum(profile):
    target, shares, nothing = Watched(profile), [R - 2, SECRET + 2], ("no_element", 0)
    assert called(target, "public_key", shares) == ("ok", key("g1", SECRET), nothing)
    assert called(target, "sign", shares, b"a") == ("ok", sign("g1", [(SECRET, b"a")]), nothing)
    proof = paircore.bls_prove(SECRET.to_bytes(32), **SUITE).proof
    assert called(target, "prove", shares) == ("ok", proof, nothing)
    refused = "wrong_length", bytes(48), ("secret_key", 1)
    assert called(target, "public_key", [1, bytes(31)]) == refused


def test_odd_shares_are_halved_each_by_itself():
    dst, shares = tag("g1").replace("_RO_", "_NU_"), [R - 2, SECRET | 1]
    whole = called(Watched("suite"), "sign", [sum(shares) % R], b"a", dst=dst)
    assert whole[0] == "ok" and called(Watched(), "sign", shares, b"a", dst=dst) == whole


@pytest.mark.parametrize("profile", ["hardened", "suite"])
def test_a_bad_key_is_refused_after_the_same_jobs_and_with_no_alert(profile):
    def signed(shares):
        target = Watched(profile)
        return called(target, "sign", shares, b"a"), [(x.fault, x.cycles) for x in target.answers]

    _, usual = signed([SECRET])
    for shares, index in [([0], 0), ([R], 0), ([2**256 - 1], 0), ([5, R - 5], 0), ([5, R], 1)]:
        assert signed(shares) == (("out_of_range", bytes(96), ("secret_key", index)), usual)


def test_the_command_names_a_key_that_is_out_of_range():
    with pytest.raises(InputError, match=r"^key: out of range: zero"):
        paircore.bls_sign(bytes(32), b"", dst=tag("g1"), **HARDENED)


def wrong_public_key(core, task):
    answer = core.run(task)
    if task.entry == "multiply":
        answer.numbers[1] = core.design.curve.p - answer.numbers[1]
    return answer


def wrong_flag(core, task):
    words = [*task.words]
    if task.entry.startswith("bls-sign"):
        words[200] ^= 1
    return core.run(replace(task, words=words))


@pytest.mark.parametrize("meddle", [wrong_public_key, wrong_flag])
def test_a_wrong_signature_gives_an_alert_and_zeros(meddle):
    target = Watched(meddle=meddle)
    assert called(target, "sign", [SECRET], b"a") == ("alert", bytes(96), ("no_element", 0))
    assert (target.answers[-1].fault, target.answers[-1].numbers) == (Fault.ALERT, [])


def failing(entry, fault):
    def meddle(core, task):
        if task.entry.startswith(entry):
            return Answer([1], fault, len(task.words))
        return Answer([1] * 2, Fault.NONE, len(task.words))

    return Watched(meddle=meddle)


@pytest.mark.parametrize("entry", ["multiply", "bls-sign"])
@pytest.mark.parametrize("fault", [Fault.OUT_OF_RANGE, Fault.NOT_ON_CURVE, Fault.NOT_IN_G2])
def test_a_point_that_the_core_refuses_in_signing_is_not_blamed_on_the_caller(entry, fault):
    outcome = called(failing(entry, fault), "sign", [SECRET], b"a")
    assert outcome == ("alert", bytes(96), ("no_element", 0))


@pytest.mark.parametrize("entry", ["random", "multiply", "bls-sign"])
@pytest.mark.parametrize(
    ("fault", "error", "said"),
    [
        ("alert", "alert", "caught a fault in its own"),
        ("wrong_count", "alert", "caught a fault in its own"),
        ("no_entropy", "no_entropy", "entropy source"),
    ],
)
def test_an_alert_and_a_lack_of_entropy_have_their_own_errors(entry, fault, error, said):
    target = failing(entry, driver_error(fault))
    assert called(target, "sign", [SECRET], b"a") == (error, bytes(96), ("no_element", 0))
    with pytest.raises(MismatchError, match=said):
        Suite(Session(target), G1, parse_tag("A")).sign(one(SECRET.to_bytes(32), ""), one(b"", ""))


def driver_error(name):
    """Its number, from the header."""
    body = re.search(r"typedef enum {(.*?)} pcaxi_error", (DRIVER / "pcaxi.h").read_text(), re.S)
    ffi = FFI()
    ffi.cdef(f"enum errors {{{body[1]}}};")
    return ffi.typeof("enum errors").relements[f"PCAXI_{name.upper()}"]


def test_the_checks_cycles_are_those_that_the_simulator_spends_in_it(capsys, tmp_path):
    """Only the sending follows it, so the job is cut off around where the check must then begin."""
    (tmp_path / "key").write_text(f"{SECRET:064x}")
    given = "--key", str(tmp_path / "key"), "--message", "61", "--dst", tag("g1"), "--json"
    assert main(["bls-sign", *given, "--on", "model", "--profile", "hardened"]) == 0
    printed, target = json.loads(capsys.readouterr().out), Watched()
    called(target, "sign", [SECRET], b"a")
    assert printed["cycles"] == sum(answer.cycles for answer in target.answers)
    task, answer = target.tasks[-1], target.answers[-1]
    sending = sum(n for name, n in answer.subroutines.items() if name.startswith("send"))
    start, rom = answer.cycles - sending - printed["check_cycles"], target.core.rom(task.source)
    jobs = [replace(target.core.job(task, rom), abort_cycle=start + by) for by in (-10, 50)]
    before, after = (x.cycles_by_routine(rom) for x in simulate(rom, jobs, "model"))
    assert before["signature_couple_g2"] == 0 < after["signature_couple_g2"]
