"""libFuzzer on the image loader, the C parsers and the protocol library, under ASan and UBSan.

`make fuzz` sets PAIRCORE_FUZZ_SECONDS; without it, a seeded number of inputs is tried.
"""

import os
import re
import shutil
import struct
import subprocess
from array import array
from pathlib import Path

import pytest

from paircore.compiler import trace as t
from paircore.exports.driver import DRIVER
from paircore.machine.isa import Fault
from paircore.microcode.pairing.pair import PAIR_WORDS, Pair, receive_pair
from paircore.targets.choice import configure
from paircore.toolchain.cpus import ARCHITECTURES
from paircore.toolchain.library import UNIT, write_sources
from paircore.toolchain.roms import pairing_rom
from paircore.toolchain.sources import copy_sources, write_model
from paircore.toolchain.tools import SOURCE_ROOT, find_tool
from tests.support.configurations import slow
from tests.support.cpus import FIRMWARE, STRICT
from tests.support.kzg import constant_opening, evaluation_input
from tests.support.mock_device import mock_sources
from tests.support.pairing_jobs import generators, pairing_job
from tests.support.proof_formats import Binary
from tests.support.proofs import forged

HARNESSES = Path(__file__).parents[1] / "fuzz"
SECONDS = os.environ.get("PAIRCORE_FUZZ_SECONDS")
MACHINE = configure()
FLAGS = (
    *(*STRICT, "-D_XOPEN_SOURCE=700", "-O1", "-g", f"-I{HARNESSES}"),
    *("-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"),
)


@pytest.fixture(scope="module")
def clang():
    names = ("clang", *(f"clang-{version}" for version in range(30, 13, -1)))
    if name := next(filter(shutil.which, names), None):
        return find_tool(name)
    give_up = pytest.fail if SECONDS or os.environ.get("PAIRCORE_REQUIRE_CPUS") else pytest.skip
    return give_up("needs clang with libFuzzer (Debian: apt-get install clang libclang-rt-dev)")


def build(clang, folder, *groups):
    """Each group of arguments is compiled on its own, since their headers' names clash."""
    for group in groups:
        clang.run(*FLAGS, "-c", *group, cwd=folder)
    clang.run(*FLAGS, HARNESSES / "fuzz.c", *folder.glob("*.o"), "-o", "fuzzer", cwd=folder)
    return folder / "fuzzer"


def loader(clang, folder, source):
    (folder / "pcaxi.c").write_text(source)
    return build(clang, folder, (f"-I{DRIVER}", "pcaxi.c", HARNESSES / "loader.c"))


def echo_program():
    @t.subroutine
    def send_p(words):
        for coordinate in Pair(words).p:
            t.send(coordinate)

    @t.subroutine
    def chunk():
        pairs = t.local("pairs", PAIR_WORDS, items=2)
        t.take(2)
        receive_pair.each()(pairs)
        send_p.each()(pairs)

    return t.trace(MACHINE.curve, {"echo": lambda: chunk.while_items_remain()()})


def parsers(clang, folder):
    copy_sources((SOURCE_ROOT / "sim").iterdir(), folder)
    model = [name for name in write_model(MACHINE, folder) if name != "model/rom.c"]
    readers = [HARNESSES / f"{name}.c" for name in ("parsers", "hex_reader", "host_reader")]
    shutil.copytree(FIRMWARE / "host", folder / "cpu/host")
    host = next(each for each in ARCHITECTURES.values() if each.is_host)
    write_sources(echo_program(), host, "portable", folder / "cpu")
    groups = [
        # The model is only linked, and the field's arithmetic only slows the fuzzer if traced.
        ("-Imodel", "-O0", "-fno-sanitize=all", *model, "sim/model_device.c"),
        ("-Imodel", "-I.", *readers),
        ("-Icpu", "-U_XOPEN_SOURCE", HARNESSES / "runner_reader.c", "cpu/host/threads.c"),
        ("-fno-sanitize-coverage=trace-cmp", f"cpu/{UNIT}"),
    ]
    return build(clang, folder, *groups)


def loader_seeds():
    """One for each outcome, since libFuzzer's own finds differ from run to run.

    They are a small image with the mock's header, and a real one whose header the harness mends.
    """
    small = b"PCIM\7\0\0\0curvprof" + bytes(range(16))
    real = pairing_rom(MACHINE).image.loadable(MACHINE)

    def scene(image=small, spare=0, failing_access=0, stall=1, flags=0b100000):
        return struct.pack("<IHBB", len(image) // 4 + spare, failing_access, stall, flags) + image

    return [
        *(scene(), scene(stall=255), scene(real, stall=0, flags=0b110001)),
        *(scene(failing_access=9), scene(spare=-8), scene(spare=1)),
        *(scene(flags=0b100100), scene(flags=0)),
        *(scene(small[:at] + b"?" + small[at + 1 :]) for at in range(0, 16, 4)),
    ]


def parser_seeds():
    rom, job = pairing_rom(MACHINE), pairing_job(MACHINE, [generators(MACHINE)])
    all_ones = [0xFFFFFFFF] * len(job.words)
    texts = [path.read_bytes().splitlines(keepends=True) for path in rom.folder.glob("*.hex")]
    return [
        *(b"\0" + b"".join(lines[:4]) for lines in texts),
        b"\0" + b"0\n" * MACHINE.profile.constant_words,
        b"\0" + b"0g\n",
        b"\1" + b"0 1 1 0 0 0 0 0 3 7 8 9\n" * 2,
        b"\1" + b"0 1 1 0 0 0 0 0 -1 7 8 9\n",  # one more than this count is 0
        *(
            b"\2" + array("I", [0, job.options, items, len(job.words), *words]).tobytes()
            for items, words in ((1, job.words), (2, job.words), (1, all_ones), (1, []))
        ),
    ]


def protocol_seeds():
    """Every function on sound input, and then each way to spoil it."""
    g1, g2, secret = b"\x80".ljust(48, b"\1"), b"\x80".ljust(96, b"\1"), bytes(range(32))

    def scene(function, first=g1, size=96, choices=0b1010, fault=0, count=3):
        elements = [b"tag", *[first, b"text", g2] * count]
        body = b"".join(bytes([len(each)]) + each for each in elements)
        return bytes([function, choices, fault, 30, size]) + body

    firsts = [g2, g2, g2, g2, secret, secret, secret, *[g1] * 6, secret]
    spoilt = [g1[1:], *(bytes([top]) + g1[1:] for top in (0, 0xC0, 0x9F)), b"\xc0" + bytes(47)]
    return [
        *(scene(function, first) for function, first in enumerate(firsts)),
        *(scene(12, first) for first in spoilt),
        *(scene(function, fault=fault) for function in (11, 12) for fault in range(1, 10)),
        *(
            scene(4, size=32),
            scene(1, g2, fault=6),
            scene(12, choices=0b0010),
            scene(12, choices=0),
        ),
        *(scene(13, secret, choices=0b11010), scene(5, secret, fault=Fault.ALERT)),
        *(scene(10, count=0), scene(10, b"\0" + g2[1:], choices=0b10110)),
    ]


def proof_seeds(curve):
    def scene(function, choices, *files, fault=0):
        body = b"".join(len(each).to_bytes(2) + each for each in files)
        return bytes([function, choices, fault, 12]) + body

    size = 33 if curve == "bn254" else 48
    g1, g2, scalar = b"\x80".ljust(size, b"\0"), b"\x80".ljust(2 * size, b"\0"), bytes(32)
    inputs = [*map(bytes, (64, 128, 192, 256, 320, 384, 512, 576)), b"\xff" * 128]
    seeds = [scene(f, address, x) for f in (0, 1) for address in range(5, 18) for x in inputs]
    seeds += [scene(2, choices, g2, g1, scalar) for choices in (0, 1, 0xB1)]
    seeds += [scene(0, 0x0A, evaluation_input(**constant_opening(1)))]
    seeds += [scene(4, 0, g1 + 3 * g2 + 2 * g1, g1 + g2 + g1, x) for x in (scalar, b"")]
    for choices, format in ((0b010101, "gnark"), (0b101010, "arkworks")):
        for compressed in (False, True):
            key, *rest = Binary(format, curve, compressed).files(*forged(curve, [1, 2]))
            seeds += [scene(f, choices, key, *rest, fault=x) for f in (3, 4) for x in range(10)]
            seeds.append(scene(4, choices, key[:-1] + b"\1", *rest))
    return seeds


def fuzz(fuzzer, seeds, folder, limit):
    """Returns the exit status, and the report without the thousands of lines of progress."""
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    options = limit, "-seed=1", "-timeout=60", "-print_final_stats=1", "-print_funcs=0"
    with (folder / "log").open("w+", errors="replace") as log:
        command = [fuzzer, *options, corpus]
        status = subprocess.run(command, cwd=folder, stdout=log, stderr=log).returncode
        log.seek(0)
        chatter = re.compile(r"#\d+\s+(NEW|REDUCE|pulse)|==\d+==WARNING: .* failed to allocate")
        return status, "".join(line for line in log if not chatter.match(line))


def outcomes_of_a_clean_run(fuzzer, seeds, folder, runs):
    limit = f"-max_total_time={SECONDS}" if SECONDS else f"-runs={runs}"
    status, report = fuzz(fuzzer, seeds, folder, limit)
    assert status == 0, f"the failing input is in {folder}\n{report}"
    print(*re.findall(r"^(?:.*\bDONE|outcome::|stat::).*", report, re.M), sep="\n")
    return set(re.findall(r"^outcome::(\w+)", report, re.M))


def test_the_image_loader_survives(clang, tmp_path):
    fuzzer = loader(clang, tmp_path, (DRIVER / "pcaxi.c").read_text())
    assert outcomes_of_a_clean_run(fuzzer, loader_seeds(), tmp_path, 5000) == {
        *("ok", "bus_error", "no_device", "timeout", "no_program_ram", "short_image"),
        *("not_an_image", "wrong_version", "wrong_curve", "wrong_profile", "damaged_image"),
    }


def test_the_parsers_survive(clang, tmp_path):
    assert outcomes_of_a_clean_run(parsers(clang, tmp_path), parser_seeds(), tmp_path, 2000) == {
        *("hex_accepted", "hex_refused", "host_job_read", "host_job_refused"),
        *("runner_job_done", "runner_job_aborted", "runner_operand_refused", "runner_job_refused"),
    }


def library_fuzzer(clang, folder, harness, curve="bls12-381", profile=None):
    sources = [str(each) for each in mock_sources(folder, curve, profile)]
    hashing = [each for each in sources if each.endswith("sha256.c") or each.startswith("-I")]
    others = [each for each in sources if not each.endswith("sha256.c")]
    untraced = "-fno-sanitize-coverage=trace-cmp", *hashing
    return build(clang, folder, (*others, HARNESSES / harness), untraced)


@pytest.mark.parametrize("curve", ["bn254", slow("bls12-381")])
def test_the_precompiles_and_the_proofs_files_survive(curve, clang, tmp_path):
    """The curves have different parsers."""
    fuzzer = library_fuzzer(clang, tmp_path, "proofs.c", curve)
    assert outcomes_of_a_clean_run(fuzzer, proof_seeds(curve), tmp_path, 3000) >= {
        *("ok", "false", "wrong_length", "wrong_count", "has_commitments", "wrong_curve"),
        *("out_of_range", "not_on_curve", "not_in_subgroup", "bad_argument", "device_failed"),
    }


@pytest.mark.parametrize("profile", ["suite", "hardened"])
def test_the_protocols_survive(profile, clang, tmp_path):
    """On a hardened device, signing goes through pcaxi_recode_shares."""
    fuzzer = library_fuzzer(clang, tmp_path, "protocols.c", profile=profile)
    assert outcomes_of_a_clean_run(fuzzer, protocol_seeds(), tmp_path, 3000) >= {
        *("ok", "false", "repeated_message", "wrong_length", "wrong_flags", "stray_bits"),
        *("out_of_range", "not_on_curve", "not_in_subgroup", "infinity", "bad_argument"),
        *("bad_count", "device_failed", "alert"),
    }


def test_the_fuzzer_finds_a_planted_overflow(clang, tmp_path):
    source, check = (DRIVER / "pcaxi.c").read_text(), "words < core->image_words"
    assert source.count(check) == 1
    fuzzer = loader(clang, tmp_path, source.replace(check, "words + 1 < core->image_words"))
    status, report = fuzz(fuzzer, loader_seeds()[:1], tmp_path, "-runs=200000")
    assert status != 0
    assert "AddressSanitizer: heap-buffer-overflow" in report
