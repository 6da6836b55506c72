"""The same firmware gives the right answers on the simulated system, with the core and without."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from importlib import metadata
from shutil import which

import pytest
from py_ecc.bls import G2ProofOfPossession

from paircore import InputError, ToolError, export, soc
from paircore.cli import main
from paircore.riscv_system import firmware
from paircore.riscv_system.operations import OPERATIONS
from paircore.riscv_system.simulator import required_tools
from paircore.targets.choice import choose_target
from tests.support.cpus import require_cpu
from tests.support.small_hardened import small_image

CURVE = "bls12-381"

OWN_SYSTEM = """
from litex.build.generic_platform import Pins
from litex.build.io import CRG
from litex.build.sim import SimPlatform
from litex.soc.integration.soc_core import SoCCore
from paircore_litex import add_paircore

platform = SimPlatform("SIM", [("sys_clk", 0, Pins(1))])
soc = SoCCore(platform, 1e6, with_uart=False, integrated_rom_size=4096)
soc.crg = CRG(platform.request("sys_clk"))
add_paircore(soc, "first")
add_paircore(soc, "second", origin=0x9000_0000, program_ram=True)
soc.finalize()
print(platform.get_verilog(soc.get_fragment()), soc.constants, *platform.sources)
"""


@pytest.fixture
def tools():
    require_cpu("rv32")
    try:
        required_tools()
    except ToolError as error:
        if os.environ.get("PAIRCORE_REQUIRE_CPUS"):
            raise
        pytest.skip(str(error))


def test_with_the_core_every_operation_is_right(tools, capsys):
    assert main(["soc", "--with-core-only", "--json"]) == 0
    rows = {row["operation"]: row for row in json.loads(capsys.readouterr().out)["rows"]}
    assert rows.keys() == OPERATIONS.keys()
    assert all(row["correct"] and row["without_core"] is None for row in rows.values())
    assert all(50_000 < row["with_core"] < 700_000 for row in rows.values())
    assert rows["bls-verify"]["firmware_bytes"] < 32_000


@pytest.mark.slow
def test_the_core_verifies_a_signature_in_a_300th_of_the_processors_cycles(tools):
    (row,) = soc(operations=["bls-verify"]).rows
    assert row.correct and row.without_core >= 300 * row.with_core


def test_the_sample_signature_is_one_that_py_ecc_accepts():
    true, false = OPERATIONS["bls-verify"].cases(choose_target(CURVE, "model", "suite"))
    assert true.fields[0] == G2ProofOfPossession.DST
    assert G2ProofOfPossession.Verify(*true.fields[1:]) and false.status


def test_a_wrong_answer_is_shown_and_fails_the_command(tools, monkeypatch, capsys):
    pairing = OPERATIONS["pairing"]

    def with_a_wrong_one(target):
        (case,) = pairing.cases(target)
        return [case, replace(case, words=[*case.words[:-1], case.words[-1] ^ 1])]

    monkeypatch.setitem(OPERATIONS, "pairing", replace(pairing, cases=with_a_wrong_one))
    assert main(["soc", "--with-core-only", "--operation", "pairing"]) == 3
    out, err = capsys.readouterr()
    assert "NO" in out and "wrong answer for pairing" in err


def test_without_the_core_the_firmware_is_right_under_qemu(tools, tmp_path):
    export(tmp_path, curve=CURVE, on="rv32", profile="suite")
    model = choose_target(CURVE, "model", "suite")
    for name, operation in OPERATIONS.items():
        for case in operation.cases(model):
            assert case.is_met_by(firmware.emulated(name, tmp_path, case.fields)), name


@pytest.mark.slow
def test_the_assembly_is_a_stronger_baseline_than_the_portable_c(tools):
    tuned, plain = (soc(operations=["pairing"], kernel=k).rows[0] for k in ("asm", "portable"))
    assert tuned.correct and plain.correct
    assert tuned.without_core < min(46_000_000, 0.75 * plain.without_core)


@pytest.mark.slow
@pytest.mark.parametrize("curve", ["bn254", "kss18-508"])
def test_another_curve_runs_what_it_has_and_names_the_rest(tools, curve):
    result = soc(curve=curve, without_core=False)
    assert result.rows and all(row.correct for row in result.rows)
    assert {row.operation for row in result.rows} == OPERATIONS.keys() - result.skipped.keys()


def test_an_exports_wrapper_joins_a_users_own_system(tools, tmp_path):
    folder = export(tmp_path / "core", curve=CURVE, profile="suite").folder
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, "-B", "-c", OWN_SYSTEM]
    said = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert said.count("paircore_axi #(") == 2
    for part in ("SECOND_INTERRUPT", folder / "program.hex", folder / "rtl/axi/paircore_axi.sv"):
        assert str(part) in said
    assert "entropy" not in said.partition("paircore_axi #(")[2].partition(");\n")[0]


def test_a_hardened_core_s_wrapper_connects_its_further_ports(tools, tmp_path):
    folder = export(tmp_path / "core", image=small_image(tmp_path)).folder
    environment = os.environ | {"PYTHONPATH": str(folder)}
    command = [sys.executable, "-B", "-c", OWN_SYSTEM]
    said = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    for port in ("entropy_valid_i", "entropy_ready_o", "entropy_i", "alert_o"):
        assert said.count(f".{port} ") == 2


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"operations": ["sign"]}, "unknown operation"),
        ({"curve": "kss18-508", "operations": ["bls-verify"]}, "no bls-verify on kss18-508"),
        ({"kernel": "neon"}, "no neon kernel"),
        ({"kernel": "portable", "without_core": False}, "for the runs without the core"),
    ],
)
def test_bad_choices_are_refused_before_any_build(choices, cause):
    with pytest.raises(InputError, match=cause):
        soc(**choices)


def test_a_missing_compiler_is_named_with_its_package(tools, monkeypatch, capsys):
    monkeypatch.setattr("shutil.which", lambda name: None if "riscv" in name else which(name))
    assert main(["soc"]) == 3
    assert "apt-get install gcc-riscv64-unknown-elf)" in capsys.readouterr().err


def test_a_missing_litex_is_named_with_its_package(monkeypatch, capsys):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", absent)
    assert main(["soc"]) == 3
    assert "pip install litex==2024.12" in capsys.readouterr().err
