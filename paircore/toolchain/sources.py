"""Which RTL and C files make up a machine, and copies of them beside the generated ones."""

import re
import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from paircore.errors import InputError
from paircore.formats.place import require_choice
from paircore.machine import MULTIPLIERS, Machine
from paircore.machine.headers import c_header, systemverilog_package
from paircore.microcode.design import CORES
from paircore.toolchain.tools import SOURCE_ROOT

TOP = "paircore"
AXI_TOP = "paircore_axi"
CLUSTER_TOP = "paircore_cluster"
CLUSTER_SIZES = CORES[1:]
REGISTER_MAP = SOURCE_ROOT / "rtl/axi/paircore.rdl"
_PACKAGE = "rtl/pc_config_pkg.sv"
_HARDENED = "PC_HARDENED"  # a macro, since no parameter can add a port to a top


def rtl_files(machine: Machine) -> list[Path]:
    """The hand-written RTL, packages first.

    Each format's folder defines pc_fp_mult, pc_normaliser and pc_converter.
    """
    rtl = SOURCE_ROOT / "rtl"
    folders = (rtl, rtl / "microcode", rtl / "hardened", rtl / f"{machine.arithmetic.name}_mult")
    files = [path for folder in folders for path in sorted(folder.glob("*.sv"))]
    return sorted(files, key=lambda path: not path.stem.endswith("_pkg"))


def axi_files() -> list[Path]:
    """What AXI_TOP adds to the core, to be read after it."""
    files = sorted((SOURCE_ROOT / "rtl/axi").glob("*.sv"))
    return sorted(
        files, key=lambda path: (path.stem != "pc_registers_pkg", "_pkg" not in path.stem)
    )


def cluster_files() -> list[Path]:
    """What CLUSTER_TOP adds to the core, to be read after it."""
    files = sorted((SOURCE_ROOT / "rtl/cluster").glob("*.sv"))
    return sorted(files, key=lambda path: not path.stem.endswith("_pkg"))


def model_files(machine: Machine) -> list[Path]:
    others = {kind.name for kind in MULTIPLIERS.values()} - {machine.arithmetic.name}
    files = sorted((SOURCE_ROOT / "model").glob("*.[ch]"))
    return [path for path in files if path.stem.partition("_")[0] not in others]


def copy_sources(files: Iterable[Path], folder: Path) -> list[str]:
    """Returns their names relative to `folder`, which keeps build tools clear of users' paths."""
    names = [path.relative_to(SOURCE_ROOT).as_posix() for path in files]
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(SOURCE_ROOT / name, folder / name)
    return names


def copy_rtl(files: Iterable[Path], machine: Machine, folder: Path) -> list[str]:
    """A file that asks for the macro defines it itself, so that no tool needs an option."""
    names = copy_sources(files, folder)
    for path in (folder / name for name in names if machine.profile.hardened):
        if _HARDENED in (text := path.read_text("utf-8")):
            path.write_text(f"`define {_HARDENED}\n{text}`undef {_HARDENED}\n", encoding="utf-8")
    return names


def write_rtl(machine: Machine, folder: Path) -> list[str]:
    """Returns the file list, in the order in which tools must read it."""
    names = copy_rtl(rtl_files(machine), machine, folder)
    (folder / _PACKAGE).write_text(systemverilog_package(machine), encoding="utf-8")
    return [_PACKAGE, *names]


def write_axi_rtl(machine: Machine, folder: Path) -> list[str]:
    return [*write_rtl(machine, folder), *copy_rtl(axi_files(), machine, folder)]


def require_cluster(machine: Machine) -> None:
    """A cluster's links have no check bits, and its ports no entropy and no alert."""
    if machine.profile.hardened:
        name = machine.profile.name
        raise InputError(
            f"a cluster cannot be hardened; use one core, or another profile than {name}"
        )


def write_cluster_rtl(machine: Machine, folder: Path) -> list[str]:
    require_cluster(machine)
    return [*write_rtl(machine, folder), *copy_sources(cluster_files(), folder)]


def write_model(machine: Machine, folder: Path) -> list[str]:
    """Returns the C files to compile, with model/ on the include path."""
    names = copy_sources(model_files(machine), folder)
    (folder / "model/pc_config.h").write_text(c_header(machine), encoding="utf-8")
    return [name for name in names if name.endswith(".c")]


@dataclass(frozen=True)
class Top:
    """A top module as it is synthesised."""

    name: str
    write: Callable[[Machine, Path], list[str]]
    files: Callable[[Machine], list[Path]]
    switches: tuple[str, ...] = ()  # the parameters that are set to 1
    cores: int = 1

    def shares_modules(self, machine: Machine) -> bool:
        """Whether repeated modules are mapped once. One narrow core is small enough to go flat."""
        return self.cores > 1 or machine.profile.is_wide


def _cluster(cores: int) -> Top:
    return Top(
        CLUSTER_TOP,
        partial(_write_sized_cluster, cores),
        lambda machine: [*rtl_files(machine), *cluster_files()],
        cores=cores,
    )


def _write_sized_cluster(cores: int, machine: Machine, folder: Path) -> list[str]:
    """The size becomes the parameter's default, since the flows only set parameters to 1."""
    names, top = write_cluster_rtl(machine, folder), folder / f"rtl/cluster/{CLUSTER_TOP}.sv"
    text, found = re.subn(r"(parameter int Cores += )\d+", rf"\g<1>{cores}", top.read_text("utf-8"))
    assert found == 1
    top.write_text(text, encoding="utf-8")
    return names


_AXI = Top(AXI_TOP, write_axi_rtl, lambda machine: [*rtl_files(machine), *axi_files()])
DEFAULT_TOP = "bare"
TOPS = {
    DEFAULT_TOP: Top(TOP, write_rtl, rtl_files),
    "axi": _AXI,
    "axi-ram": replace(_AXI, switches=("ProgramRam",)),
    "cluster": _cluster(CLUSTER_SIZES[0]),
}


def top_named(name: str, cores: int | None = None) -> Top:
    require_choice("top", name, TOPS)
    if cores is None:
        return TOPS[name]
    if TOPS[name].name != CLUSTER_TOP:
        raise InputError(f"the {name} top has one core; add --top cluster, or leave out --cores")
    require_choice("number of cores", repr(cores), list(map(str, CLUSTER_SIZES)))
    return _cluster(cores)
