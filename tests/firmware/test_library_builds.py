"""The protocol library as a C source: freestanding, lean, flat in its stack, and constant-time."""

import shutil
import subprocess
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest

import paircore
from paircore.curves import curve_named
from tests.support.configurations import slow
from tests.support.cpus import DRIVERS, bare_sizes, build_program, require_cpu, run_program
from tests.support.mock_device import INCLUDES, LIBRARY, mock_sources

NUMBER_BYTES = 84  # of PCLIB_MAX_WORDS


@pytest.fixture
def host():
    architecture = require_cpu("x86-64")
    if not shutil.which("valgrind") or architecture.is_emulated:
        pytest.skip("needs valgrind, and a host that runs this code itself")
    return architecture


def bare_program(architecture, folder, level, *linking):
    entry = "-Wl,--entry=pclib_bls_verify"
    return bare_sizes(architecture, folder, level, *INCLUDES, entry, *linking, *LIBRARY)


@pytest.mark.parametrize(
    ("on", "level"),
    [
        *(("armv7", "-O0"), ("rv32", "-Os")),
        *(slow("armv7", "-Os"), slow("armv7", "-O2"), slow("rv32", "-O0"), slow("rv32", "-O2")),
    ],
)
def test_it_builds_strictly_and_needs_no_library_and_no_static_data(on, level, tmp_path):
    assert bare_program(require_cpu(on), tmp_path, level)[1:] == [0, 0]


@pytest.mark.slow
def test_a_program_that_only_verifies_links_little(tmp_path):
    apart = "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections"
    assert bare_program(require_cpu("rv32"), tmp_path, "-Os", *apart)[0] < 12 << 10


@pytest.mark.parametrize("name", ["bls12-381", slow("bn258"), slow("bn638")])
def test_its_hash_and_its_remainders_are_right_at_every_length(name, tmp_path):
    host, curve, random = require_cpu("x86-64"), curve_named(name), Random(0)
    cases = [data for size in range(200) for data in (random.randbytes(size), b"\xff" * size)]
    for modulus in (curve.p, curve.r):
        multiples = (modulus * random.getrandbits(bits) for bits in range(1, 129))
        cases += [n.to_bytes(n.bit_length() // 8 + 1) for m in multiples for n in (m, abs(m - 1))]
    sources = DRIVERS / "library_numbers.c", *mock_sources(tmp_path, name)
    given = b"".join(bytes([len(data)]) + data for data in cases)
    output = run_program(host, [build_program(host, tmp_path, *sources)], given)

    def remainder(data, modulus):
        fits = len(data) <= 8 * -(-modulus.bit_length() // 32)
        return (int.from_bytes(data) % modulus * fits).to_bytes(NUMBER_BYTES, "little")

    assert output == b"".join(
        sha256(data).digest() + remainder(data, curve.p) + remainder(data, curve.r)
        for data in cases
    )


def test_the_stack_is_flat_and_the_time_is_linear(host, tmp_path):
    sources = DRIVERS / "library_growth.c", *mock_sources(tmp_path)
    program = build_program(host, tmp_path, "-O1", "-Wl,-z,now", *sources)

    def costs(items):
        command = ["valgrind", "--tool=callgrind", "--callgrind-out-file=counts", program, items]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        instructions = int((tmp_path / "counts").read_text().split("totals:")[1])
        return [*map(int, run.stdout.split())], instructions

    (few_stack, few_time), (many_stack, many_time) = costs("64"), costs("1024")
    assert few_stack == many_stack and max(many_stack) < 12_000
    assert many_time < 16.1 * few_time


@pytest.mark.parametrize("device", ["mock", "hardened", slow("cpu")])
def test_no_branch_or_address_depends_on_a_secret_key(device, host, tmp_path):
    """A proof hashes the public key, which is then secret to memcheck. A real job checks it."""
    modes, sources = "5", mock_sources(tmp_path, profile=device if device == "hardened" else None)
    if device == "cpu":
        own = paircore.export(
            tmp_path / "e", curve="bls12-381", on=host.name, profile="suite"
        ).folder
        library = f"-I{own}/protocols", *own.glob("protocols/*.c"), own / "libpaircore.a"
        modes, sources = "4", (DRIVERS / "cpu_device.c", *library)
    headers = "-isystem", Path(shutil.which("valgrind")).parents[1] / "include/valgrind"
    harness = DRIVERS / "signer_secrets.c", DRIVERS / "signer.c"
    program = build_program(host, tmp_path, "-O2", *headers, *harness, *sources)

    def errors(*planted):
        command = ["valgrind", "--quiet", program, modes, *planted]
        return int(subprocess.run(command, capture_output=True, check=True).stdout)

    assert (errors(), errors("planted")) == (0, int(modes))
