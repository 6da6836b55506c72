"""An FST file, and beside it a GTKWave layout that names the running subroutine."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from paircore.errors import InputError
from paircore.machine.isa import Opcode
from paircore.toolchain.roms import Rom
from paircore.toolchain.tools import SOURCE_ROOT

_CORE = "TOP.pc_sim_top.u_core"
_FIRST_CORE = "TOP.pc_cluster_sim_top.u_cluster.g_node[0].u_node.u_core.u_probed.u_core"


@contextmanager
def recording(waves: Path, rom: Rom, cores: int = 1) -> Iterator[Path]:
    """Gives the file to trace into. The waves are kept after a mismatch, when they matter most."""
    waves = waves.absolute()
    if waves.suffix.lower() != ".fst" or not str(waves).isprintable() or '"' in str(waves):
        raise InputError(f"{str(waves)!r}: waves need a name that ends in .fst, with no quotes")
    try:
        with tempfile.TemporaryDirectory(prefix=".waves", dir=waves.parent) as folder:
            draft = Path(folder, "draft.fst")
            try:
                yield draft
            except KeyboardInterrupt:
                draft.unlink(missing_ok=True)
                raise
            finally:
                if draft.exists():
                    draft.replace(waves)
                    _write_layout(waves, rom, _CORE if cores == 1 else _FIRST_CORE)
    except OSError as error:
        raise InputError(f"{waves}: cannot write the waves: {error.strerror}") from None


def _write_layout(waves: Path, rom: Rom, core: str) -> None:
    routines, opcodes = waves.with_suffix(".routines"), waves.with_suffix(".opcodes")
    routines.write_text("".join(f"{pc} {n.routine}\n" for pc, n in enumerate(rom.image.notes)))
    opcodes.write_text("".join(f"{opcode.value} {opcode.name.lower()}\n" for opcode in Opcode))
    machine = rom.machine
    layout = Template((SOURCE_ROOT / "sim/layout.gtkw.in").read_text()).substitute(
        waves=waves,
        core=core,
        layout=waves.with_suffix(".gtkw"),
        routines=routines,
        opcodes=opcodes,
        pc=machine.profile.program_words.bit_length() - 2,
        address=machine.encoding.address_bits - 1,
    )
    # GTKWave saves the user's own layout under the same name, and signs it.
    saved = waves.with_suffix(".gtkw")
    if not saved.exists() or saved.read_bytes().startswith(b"[dumpfile]"):
        saved.write_text(layout, encoding="utf-8")
