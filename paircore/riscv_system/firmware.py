"""The firmware of an operation: its builds, and what it reads and writes."""

import subprocess
import tempfile
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from paircore.errors import MismatchError
from paircore.protocols.descriptor import PROTOCOLS
from paircore.toolchain.cache import cached
from paircore.toolchain.cpus import ARCHITECTURES, BARE
from paircore.toolchain.library import C_FLAGS, FIRMWARE, LIBRARY

RV32 = ARCHITECTURES["rv32"]

_SOURCES = FIRMWARE / "soc"
_FLAGS = (*C_FLAGS, *RV32.flags, "-ffreestanding", "-ffunction-sections", "-fdata-sections")
_ARCHIVE = "libexport.a"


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
    linking = ("-nostdlib", f"-L{system}", f"-T{_SOURCES / 'link.ld'}")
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
    has_core = not (export / LIBRARY).exists()
    names = ("main", operation.replace("-", "_"), "with_core" if has_core else "without_core")
    own: list[str | Path] = [_SOURCES / f"{name}.c" for name in names]
    if operation != "pairing":
        (header,) = (export / PROTOCOLS.name).glob(f"pclib_{'core' if has_core else 'cpu'}_*.h")
        own += [
            f'-DPCLIB_HEADER="{header.name}"',
            f"-DPCLIB_OPEN={header.stem.replace('_', '_open_', 1)}",
        ]
    libraries: list[str | Path] = [_compiled(export) / _ARCHIVE, *export.glob(LIBRARY), "-lgcc"]
    with tempfile.TemporaryDirectory(prefix="paircore-") as scratch:
        program = Path(scratch, "firmware")
        flags = (*_FLAGS, *_includes(export), "-Wl,--gc-sections")
        RV32.tool("cc").run(*flags, *host, *own, *libraries, "-o", program)
        yield program


def _compiled(export: Path) -> Path:
    """The export's driver and protocol library, which all operations share."""
    folders = [path for name in ("driver", PROTOCOLS.name) if (path := export / name).exists()]

    def build(folder: Path) -> None:
        if sources := sorted(path for each in folders for path in each.glob("*.c")):
            RV32.tool("cc").run(*_FLAGS, *_includes(export), "-c", *sources, cwd=folder)
        RV32.tool("ar").run("rcsD", _ARCHIVE, *sorted(folder.glob("*.o")), cwd=folder)

    key: list[str | Path] = [RV32.tool("cc").identity, *_FLAGS, *export.glob("*.h"), *folders]
    return cached("firmware", key, build)


def _includes(export: Path) -> list[str]:
    return [f"-I{path}" for path in (export, export / "driver", export / PROTOCOLS.name, PROTOCOLS)]
