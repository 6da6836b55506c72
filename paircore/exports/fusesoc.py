"""An export's core file for FuseSoC."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from paircore.machine import Machine
from paircore.toolchain.templates import filled
from paircore.toolchain.tools import SOURCE_ROOT

Lists = Mapping[str, Sequence[str]]


def core_file(machine: Machine, lists: Lists, shared: Lists, image: str, draft: Path) -> str:
    """`draft` holds the ROMs and the RTL, and `shared` the bench for each folder of split ROMs.

    A user's names lose what YAML or FuseSoC would read.
    """
    # Names alone do not tell apart two users' curves, profiles or programs.
    generated = (*sorted(draft.glob("*.hex")), draft / "rtl/pc_config_pkg.sv")
    digest = hashlib.sha256(b"\0".join(path.read_bytes() for path in generated)).hexdigest()
    names = (machine.curve.name[:32], machine.profile.name[:32], machine.multiplier, digest[:8])
    return filled(
        SOURCE_ROOT / "sim/paircore.core.in",
        **{key: _listed(files) for key, files in lists.items()},
        shared_filesets="".join(_shared_filesets(*each) for each in shared.items()),
        shared_targets="".join(map(_shared_target, shared)),
        image=image,
        library="_".join(re.findall("[a-z0-9]+", " ".join(names).lower())),
        version=version("paircore"),
        machine=re.sub(r"[^\w ,.()-]", "_", str(machine), flags=re.A),
    )


def _listed(files: Sequence[str]) -> str:
    return "".join(f"\n      - {name}" for name in files)


def _name(roms: str) -> str:
    return Path(roms).name.replace("-", "_")


def _shared_filesets(roms: str, bench: Sequence[str]) -> str:
    images = (f"{roms}/{name}.hex" for name in ("program", "constants"))
    return f"""\
  {_name(roms)}_program:
    file_type: user
    files:{_listed([f"{name}: {{copyto: {name}}}" for name in images])}
  {_name(roms)}_bench:
    file_type: systemVerilogSource
    files:{_listed(bench)}
"""


def _shared_target(roms: str) -> str:
    return f"""\
  sim_{_name(roms)}:
    description: Check a pairing that the cluster's cores share
    filesets: [core, cluster, {_name(roms)}_program, {_name(roms)}_bench]
    toplevel: pc_cluster_bench
    flow: sim
    flow_options: *sim
"""
