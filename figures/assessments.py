"""Records `make faults` and `make leakage`, each with a digest of the two cores that it studies."""

import hashlib
import json
import tempfile
import time
from pathlib import Path

from figures import record
from figures.digests import contents
from paircore.benchmarks.recorded import Figures
from paircore.errors import ToolError
from paircore.toolchain.estimates import llvm_tool
from paircore.toolchain.sources import write_rtl
from paircore.toolchain.tools import SOURCE_ROOT
from verification.bls_jobs import HARDENED, PLAIN, signer_on
from verification.campaigns import THREADS, Report

FAULTS, LEAKAGE = "assessment/faults", "assessment/leakage"
PLOT = SOURCE_ROOT / "docs/leakage.png"


def digest() -> str:
    """Of the RTL without its comments, and of the programs."""
    parts = []
    for signer in map(signer_on, (PLAIN, HARDENED)):
        with tempfile.TemporaryDirectory() as folder:
            rtl = (Path(folder, name) for name in write_rtl(signer.rom.machine, Path(folder)))
            parts.append(contents([*rtl, *sorted(signer.rom.folder.glob("*.hex"))]))
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def is_stale(_: str, entry: Figures) -> bool:
    return entry.digest != digest()


def redo(name: str) -> list[str]:
    """Records the run whatever it shows, and returns its failures."""
    present, start, before = digest(), time.monotonic(), time.process_time()
    report = _run(name)
    times = {"minutes": time.monotonic() - start, "core-minutes": time.process_time() - before}
    if digest() != present:
        raise ToolError(f"the RTL changed while {name} ran; run it again")
    values = report.values | {key: round(seconds / 60, 1) for key, seconds in times.items()}
    processor = llvm_tool("llc").run("--version").partition("Host CPU:")[2].split()[0]
    setting = f"{THREADS} cores, which LLVM calls `{processor}`"
    record.update(name, values=values, setting=setting, digest=present, stale=False)
    return report.failures


def _run(name: str) -> Report:
    """Imported here, since the pages must not need SCALib."""
    if name == FAULTS:
        from verification.faults.campaign import assess as faults

        return faults()
    from verification.leakage.campaign import assess as leakage

    return leakage(PLOT)
