"""The stand-alone test benches, and their jobs as SystemVerilog packages."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from paircore.machine import Machine
from paircore.machine.isa import IO_WORD_BITS
from paircore.targets.core import Job
from paircore.toolchain.sources import copy_rtl
from paircore.toolchain.tools import SOURCE_ROOT

BENCH_TOP = "pc_bench"
BENCH_FILE = SOURCE_ROOT / "sim" / f"{BENCH_TOP}.sv"
AXI_BENCH_FILE = BENCH_FILE.with_stem("pc_axi_bench")
CLUSTER_BENCH_FILE = BENCH_FILE.with_stem("pc_cluster_bench")
_SOURCE_FILE = BENCH_FILE.with_stem("pc_entropy_source")
_PACKAGE = "sim/pc_job_pkg.sv"
_CLUSTER_PACKAGE = "pc_cluster_job_pkg"
_BESIDE_THE_RTL = "."


@dataclass(frozen=True)
class Bench:
    """A job, and what a correct core makes of it."""

    job: Job
    results: Sequence[int]
    cycles: int
    wipe_cycles: int
    name: str = "pairing"  # of its result
    image: str = "pairing.img"  # the file that holds its program
    is_random: bool = False  # other entropy gives another answer

    def write(self, machine: Machine, folder: Path, bench: Path = BENCH_FILE) -> list[str]:
        """Returns the files to read after the configuration package and the core."""
        names = copy_rtl([*[_SOURCE_FILE] * machine.profile.hardened, bench], machine, folder)
        (folder / _PACKAGE).write_text(self.package(), encoding="utf-8")
        return [_PACKAGE, *names]

    def package(self) -> str:
        return f"""\
// The job of {BENCH_TOP}, and its known answer. `paircore export` writes it again.
package pc_job_pkg;
  /* verilator lint_off UNUSEDPARAM */
  localparam ImageName = "{self.image}";  // only the AXI bench loads it
  localparam logic [31:0] EntropySeed = 32'h{self.job.entropy_seed:x};  // only for a hardened core
  /* verilator lint_on UNUSEDPARAM */
{self._job_parameters()}
endpackage
"""

    def _job_parameters(self) -> str:
        return f"""\
  localparam int Entry = {self.job.entry};
  localparam int Options = {self.job.options};
  localparam int Items = {self.job.items};
  localparam int WipeCycles = {self.wipe_cycles};
  localparam int Cycles = {self.cycles};
  localparam int OperandWords = {len(self.job.words)};
  localparam int ResultWords = {len(self.results)};
  {_array("Operands", self.job.words or [0])}
  {_array("Results", self.results or [0])}"""


@dataclass(frozen=True)
class ClusterBench(Bench):
    """Round-robin if the job has `dealt_words`, and else shared."""

    cores: int = field(kw_only=True)
    roms: str = _BESIDE_THE_RTL  # their folder within an export

    @property
    def packet_words(self) -> int:
        return self.job.dealt_words or len(self.job.words)

    def write(self, machine: Machine, folder: Path, bench: Path = CLUSTER_BENCH_FILE) -> list[str]:
        """A split program's job lies beside its ROMs."""
        package = f"{'sim' if self.roms == _BESIDE_THE_RTL else self.roms}/{_CLUSTER_PACKAGE}.sv"
        names = copy_rtl([bench], machine, folder)
        (folder / package).write_text(self.package(), encoding="utf-8")
        return [package, *names]

    def package(self) -> str:
        return f"""\
// A job of {CLUSTER_BENCH_FILE.stem}, and its known answer. `paircore export` writes it again.
package {_CLUSTER_PACKAGE};
  localparam Roms = "{self.roms}";
  localparam int Cores = {self.cores};
  localparam int Dealt = {int(self.job.dealt_words > 0)};
  localparam int PacketWords = {self.packet_words};
{self._job_parameters()}
endpackage
"""


def entropy_words(seed: int) -> Iterator[int]:
    """What the model's host and the benches offer a hardened core."""
    while True:
        yield seed
        for shift in 13, -17, 5:
            seed ^= (seed << shift if shift > 0 else seed >> -shift) % (1 << IO_WORD_BITS)


def _array(name: str, words: Sequence[int]) -> str:
    listed = ", ".join(f"{IO_WORD_BITS}'h{word:0{IO_WORD_BITS // 4}x}" for word in words)
    rows = textwrap.indent(textwrap.fill(listed, 96), " " * 4)
    return f"localparam logic [{IO_WORD_BITS - 1}:0] {name}[{len(words)}] = '{{\n{rows}\n  }};"
