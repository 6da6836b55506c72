"""An export tells a C programmer how to lay out each of its jobs."""

import re
import subprocess

import paircore
from paircore.toolchain.cpus import ARCHITECTURES
from tests.support.cpus import DRIVERS, build_program

HOST = next(each for each in ARCHITECTURES.values() if each.is_host)


def test_a_library_s_header_is_enough_to_lay_out_its_jobs(tmp_path):
    paircore.export(tmp_path, curve="bn254n", on=HOST.name, profile="suite")
    sources = DRIVERS / "described.c", "recoder/pcaxi_scalar.c", "libpaircore.a"
    assert subprocess.run([build_program(HOST, tmp_path, *sources)]).returncode == 0


def test_a_suite_s_readme_and_header_give_each_job_its_own_option_bits(tmp_path):
    paircore.export(tmp_path, curve="bls12-381", profile="suite")
    readme = (tmp_path / "README.md").read_text()
    rows = {name: rest for name, *rest in re.findall(r"`(.*?)` \| (\d+) \| (0x..) \|", readme)}
    wanted = {"groth16": 0, "multiply g2": 4, "comb gt": 8, "encode g1": 3}
    assert {name: int(rows[name][1], 16) for name in wanted} == wanted
    checks = ["PCAXI_FIXED_ARGUMENT_CHUNK == 24", "PCAXI_MULTIPLY_GT_SCALAR_TEETH == 2"]
    for name, (entry, options) in rows.items():
        job = "PCAXI_" + re.sub("[ -]", "_", name.upper())
        checks.append(f"{job}_ENTRY == {entry} && {job}_OPTIONS == {options}")
    asserts = "".join(f'_Static_assert({check}, "");\n' for check in checks)
    source = f'#include "driver/pcaxi_jobs.h"\n{asserts}int main(void) {{ return 0; }}\n'
    (tmp_path / "check.c").write_text(source)
    build_program(HOST, tmp_path, "check.c")
