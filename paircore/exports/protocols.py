"""The protocol library as a folder, with the device of one export and an example."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from paircore.cpu.names import c_name
from paircore.exports.counts import Count
from paircore.jobs.catalog import all_layouts
from paircore.jobs.layout import Layout
from paircore.machine import Machine, loading
from paircore.machine.bits import ceiling
from paircore.microcode.design import Design
from paircore.protocols.builds import library_files
from paircore.protocols.descriptor import PROTOCOLS, descriptor_source, used_by_library
from paircore.toolchain.templates import filled

_FLAG_BITS = 3  # of the ZCash encoding


def write_protocols(
    folder: Path,
    design: Design,
    words: int,
    entries: Sequence[str],
    layouts: Sequence[Layout],
    core: Machine | None = None,
    *,
    example: bool = True,
    counts: Sequence[Count] = (),
) -> dict[str, object]:
    """Makes protocols/ in `folder`, for a CPU's library unless there is a `core`.

    Returns the values that a README takes.
    """
    curve, used = design.curve, used_by_library(layouts)
    name = f"{'core' if core else 'cpu'}_{c_name(curve)}"
    if curve.degree != 12:  # the other curves have no group arithmetic
        return {"protocols": False, "protocol_example": False, "lacks_jobs": False}
    (copy := folder / PROTOCOLS.name).mkdir()
    for path in library_files():
        if not core or path.parent == PROTOCOLS:  # a core's export has the driver's files already
            shutil.copyfile(path, copy / path.name)
    jobs, number = [(x, entries.index(x.entry)) for x in used], curve.p.bit_length() + _FLAG_BITS
    values = {
        "core": core is not None,
        "name": name,
        "counts": "\n".join(
            f"    {{{x.entry}, {x.options:#04x}, {x.instructions}}}," for x in counts
        ),
        "curve": c_name(curve),
        "prefix": f"PCLIB_{c_name(curve).upper()}",
        "g1_bytes": ceiling(number, 8),
        "g2_bytes": 2 * ceiling(number, 8),
        "scalar_bytes": ceiling(curve.r.bit_length(), 8),
        "descriptor": descriptor_source(design, words, jobs),
    }
    if core:
        image = loading.Layout(core)
        values |= {"curve_id": f"{image.curve_id:#x}", "profile_id": f"{image.profile_id:#x}"}
    files = {f"pclib_{name}.h": "device.h", f"pclib_{name}.c": "core.c" if core else "cpu.c"}
    if example:
        (copy / "example").mkdir()
        files["example/signature.c"] = "signature.c"
    for file, template in files.items():
        text = filled(PROTOCOLS / f"templates/{template}.in", **values)
        (copy / file).write_text(text, encoding="utf-8")
    lacks_jobs = len(used) < len(used_by_library(all_layouts(design)))
    return {
        "protocols": True,
        "protocol_example": example,
        "lacks_jobs": lacks_jobs,
        "device": name,
    }
