"""A proof as data, and the three runs of SymbiYosys that it must pass."""

import os
import re
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

from paircore.errors import ToolError
from paircore.machine import Machine
from paircore.toolchain import tools
from paircore.toolchain.sources import copy_sources, write_rtl
from paircore.toolchain.tools import SOURCE_ROOT, Tool, find_tool

YICES = "smtbmc yices"
PDR = "abc pdr"
CADICAL = "abc bmc3 -c"  # far better than Yices at comparing many addresses
_NATIVE_TOOLS = ("abc", "smtbmc", "witness")


@dataclass(frozen=True)
class Fault:
    """A change to one line of the sources, which a proof must notice."""

    file: str
    sound: str
    faulty: str

    def plant(self, folder: Path) -> None:
        path = folder / self.file
        source = path.read_text()
        assert source.count(self.sound) == 1, f"{self.file} must hold {self.sound!r} once"
        path.write_text(source.replace(self.sound, self.faulty))


@dataclass(frozen=True)
class Proof:
    """Files are named from the checkout's root."""

    harness: str  # the top module, in formal/<harness>.sv
    machine: Machine
    mode: str = "prove"  # unbounded; "bmc" checks `depth` cycles
    engine: str = YICES
    depth: int = 2  # of the induction, or of the bounded check
    reach: int = 20  # cycles within which every cover, and the fault, must show
    fault: Fault | None = None
    files: tuple[str, ...] = ()  # each takes the place of a core file of the same name, if any
    generated: Mapping[str, str] = field(default_factory=dict)  # more files, as name: text
    cut: tuple[str, ...] = ()  # modules that are left out: their outputs may be anything
    defines: Mapping[str, object] = field(default_factory=dict)
    parameters: Mapping[str, object] = field(default_factory=dict)  # of the harness
    script: tuple[str, ...] = ()  # Yosys commands for the flattened design
    timeout: int = 240  # seconds, for each run
    apart: str | None = None  # a generate block whose assertions get a run for each line
    hides_lemmas: bool = False  # from the fault


def check(proof: Proof, folder: Path) -> None:
    """The assertions hold, every cover is reached, and the fault breaks an assertion."""
    for number, share in enumerate(run for each in _shares(proof) for run in _steps(each)):
        expect("pass", share, folder / f"assertions-{number}")
    expect("pass", _search(proof, "cover"), folder / "covers")
    if proof.fault:
        check_fault(proof, folder)


def check_fault(proof: Proof, folder: Path) -> None:
    """A failed induction shows nothing, so it takes a trace from the initial state.

    A harness may hide its lemmas behind CLAIMS_ONLY, so that the fault must break a claim itself.
    """
    if proof.hides_lemmas:
        proof = replace(proof, defines={**proof.defines, "CLAIMS_ONLY": 1})
    expect("fail", _search(proof, "bmc"), folder / "fault", proof.fault)


def _search(proof: Proof, mode: str) -> Proof:
    return replace(proof, mode=mode, engine=YICES, depth=proof.reach)


def _shares(proof: Proof) -> list[Proof]:
    """Yices can lose its way among assertions that are each easy.

    Each run asserts one line, and assumes the others of earlier cycles only. So none can be the
    first to fail.
    """
    if proof.apart is None:
        return [proof]
    file = f"formal/{proof.harness}.sv"
    before, block = (SOURCE_ROOT / file).read_text().split(f"begin : {proof.apart}\n")
    lines = enumerate(block.partition("\n  end\n")[0].splitlines(), before.count("\n") + 2)
    cells = [f"a:src=*{file}:{number}.*" for number, line in lines if "assert (" in line]
    assert cells, f"{proof.apart} has no assertions"
    # SymbiYosys undoes the delay of an assumption, unless a gate follows it. `-skip` adds one.
    script = (
        "chformal -lower; select -set others {all} %% t:$assert %i {own} %d; "
        "chformal -delay 1 @others; chformal -skip 2 @others; chformal -assert2assume @others"
    )
    return [
        replace(proof, script=(*proof.script, script.format(all=" ".join(cells), own=own)))
        for own in cells
    ]


def _steps(proof: Proof) -> list[Proof]:
    """SymbiYosys has no induction for CaDiCaL, so its base and its step are two bounded checks."""
    if (proof.mode, proof.engine) != ("prove", CADICAL):
        return [proof]
    assert proof.depth == 1, "the step assumes only one cycle"
    rule = "formal/induction.v"
    script = f"chformal -lower; techmap -max_iter 1 -map {rule} t:$assert; setattr -unset init"
    step = replace(proof, depth=2, files=(*proof.files, rule), script=(*proof.script, script))
    return [replace(proof, mode="bmc", engine=YICES), replace(step, mode="bmc")]


def expect(verdict: str, proof: Proof, folder: Path, fault: Fault | None = None) -> None:
    """Runs SymbiYosys once. Its log and traces stay in `folder`/proof."""
    sby = _sby()
    names = write_sources(proof, folder)
    if fault:
        fault.plant(folder)
    (folder / "proof.sby").write_text(_sby_file(verdict, proof, names))
    try:
        sby.run("proof.sby", cwd=folder)
    except ToolError as error:
        reason = _reason(folder / "proof") or error
        raise AssertionError(f"{proof.mode} should {verdict}, in {folder}:\n{reason}") from None


def _reason(run: Path) -> str:
    """The end of SymbiYosys's log, then the front end's errors, which that log leaves out."""

    def lines(name: str) -> list[str]:
        return (run / name).read_text().splitlines() if (run / name).is_file() else []

    ending = [re.sub(r"^SBY .*?\] ", "", line) for line in lines("logfile.txt")[-30:]]
    return "\n".join([*ending, *(line for line in lines("model/design.log") if "error:" in line)])


def write_sources(proof: Proof, folder: Path) -> list[str]:
    own = (*proof.files, f"formal/{proof.harness}.sv")
    replaced = {Path(name).name for name in (*own, *proof.generated)}
    core = [name for name in write_rtl(proof.machine, folder) if Path(name).name not in replaced]
    for name, text in proof.generated.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return [*core, *proof.generated, *copy_sources((SOURCE_ROOT / name for name in own), folder)]


def read_command(proof: Proof, names: list[str]) -> str:
    read = [
        f"read_slang -j 1 --top {proof.harness}",
        *(f"--blackboxed-module {name}" for name in proof.cut),
        *(f"-D {name}={value}" for name, value in proof.defines.items()),
        *(f"-G {name}={value}" for name, value in proof.parameters.items()),
        *(name for name in names if name.endswith(".sv")),
    ]
    return " ".join(read)


def _sby_file(verdict: str, proof: Proof, names: list[str]) -> str:
    sections = {
        "options": [
            f"mode {proof.mode}",
            f"depth {proof.depth}",
            f"timeout {proof.timeout}",
            f"expect {verdict}",
        ],
        "engines": [proof.engine],
        "script": [
            read_command(proof, names),
            *["cutpoint -blackbox"] * bool(proof.cut),
            *proof.script,
            # `prep`, but for its narrowing of adders: Yices can reorder a sum of one width only.
            f"hierarchy -top {proof.harness}; proc; flatten; opt -noff -keepdc; memory_collect",
            # With nothing to check, SymbiYosys would pass.
            "chformal -lower",
            "select -assert-min 1 t:$assert",
            "select -assert-min 1 t:$cover",
        ],
        "files": [f"{name} {name}" for name in names],
    }
    return "".join(f"[{title}]\n" + "\n".join(lines) + "\n\n" for title, lines in sections.items())


def _sby() -> Tool:
    """PyPI's SymbiYosys and Yices, driving a native Yosys, one process at a time."""
    scripts = Path(sysconfig.get_path("scripts"))
    try:
        native = {name: find_tool(f"yosys-{name}", "no native Yosys") for name in _NATIVE_TOOLS}
        if not (scripts / "yices-smt2").exists():
            find_tool("yices-smt2", "put Yices 2 on the PATH")
    except ToolError as error:
        give_up = pytest.fail if os.environ.get("PAIRCORE_REQUIRE_PROOFS") else pytest.skip
        give_up(f"the proofs need `make setup` with a conda client ({error})")
    yosys = find_tool("yosys")
    command = [str(scripts / "yowasp-sby"), "-j", "1", "--yosys", *yosys.command]
    for name, tool in native.items():
        command += [f"--{name}", *tool.command]
    environment = yosys.environment | {"PATH": f"{scripts}:{yosys.environment['PATH']}"}
    return tools.Tool("sby", tuple(command), environment, yosys.identity)  # which mutation swaps
