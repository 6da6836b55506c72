"""The firmware of an operation: its builds, and what it reads and writes."""

import subprocess
import tempfile
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from paircore.errors import MismatchError
from paircore.toolchain.cpus import ARCHITECTURES, BARE
from paircore.toolchain.library import C_FLAGS, FIRMWARE, LIBRARY

RV32 = ARCHITECTURES["rv32"]

_SOURCES = FIRMWARE / "soc"
_FLAGS = (*C_FLAGS, *RV32.flags, "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")


@dataclass(frozen=True)
class Report:
    status: int
    cycles: int
    words: tuple[int, ...]


def request(fields: Sequence[bytes]) -> bytes:
    def word(number: int) -> bytes:
        return number.to_bytes(4, "little")

    return word(len(fields)) + b"".join(word(len(x)) + x + bytes(-len(x) % 4) for x in fields)


def report(output: bytes, errors: bytes) -> Report:
    if errors or len(output) < 8:
        said = errors.decode(errors="replace").strip()[-2000:]
        raise MismatchError(f"the firmware gave no answer: {said or 'it trapped'}")
    status, cycles, *words = array("I", output)
    return Report(status, cycles, tuple(words))


def rom_image(operation: str, export: Path, system: Path) -> bytes:
    """The ROM's content: all code and constants. `export` is a core's, or the library for RV32."""
    host = (*(_SOURCES / name for name in ("start.S", "port.c")), BARE / "string.c")
    linking = ("-ffreestanding", "-nostdlib", f"-L{system}", f"-T{_SOURCES / 'link.ld'}")
    with _linked(operation, export, *linking, f"-I{system}", f"-I{BARE}", *host) as program:
        image = program.with_suffix(".bin")
        RV32.tool("objcopy").run("-O", "binary", program, image)
        return image.read_bytes()


def emulated(operation: str, export: Path, fields: Sequence[bytes]) -> Report:
    """Runs the firmware under QEMU, without the core. That gives no cycles, but takes no time."""
    with _linked(operation, export, *RV32.link_flags, _SOURCES / "emulated.c") as program:
        run = subprocess.run(
            [*RV32.launcher(), program], input=request(fields), capture_output=True
        )
    return report(run.stdout, run.stderr)


@contextmanager
def _linked(operation: str, export: Path, *host: str | Path) -> Iterator[Path]:
    own = [_SOURCES / name for name in ("main.c", f"{operation.replace('-', '_')}.c")]
    device: Sequence[str | Path]
    if (export / LIBRARY).exists():
        device = (f"-I{export}", _SOURCES / "without_core.c", export / LIBRARY)
    else:
        driver = export / "driver"
        device = (f"-I{driver}", _SOURCES / "with_core.c", *sorted(driver.glob("*.c")))
    with tempfile.TemporaryDirectory(prefix="paircore-") as scratch:
        program = Path(scratch, "firmware")
        RV32.tool("cc").run(*_FLAGS, *host, *own, *device, "-lgcc", "-o", program)
        yield program
