"""An export's core file for FuseSoC."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from paircore.machine import Machine
from paircore.toolchain.templates import filled
from paircore.toolchain.tools import SOURCE_ROOT


def core_file(machine: Machine, lists: Mapping[str, Sequence[str]], image: str, draft: Path) -> str:
    """`draft` holds the ROMs and the RTL. A user's names lose what YAML or FuseSoC would read."""
    # Names alone do not tell apart two users' curves, profiles or programs.
    generated = (*sorted(draft.glob("*.hex")), draft / "rtl/pc_config_pkg.sv")
    digest = hashlib.sha256(b"\0".join(path.read_bytes() for path in generated)).hexdigest()
    names = (machine.curve.name[:32], machine.profile.name[:32], machine.multiplier, digest[:8])
    return filled(
        SOURCE_ROOT / "sim/paircore.core.in",
        **{key: "".join(f"\n      - {name}" for name in files) for key, files in lists.items()},
        image=image,
        library="_".join(re.findall("[a-z0-9]+", " ".join(names).lower())),
        version=version("paircore"),
        machine=re.sub(r"[^\w ,.()-]", "_", str(machine), flags=re.A),
    )
