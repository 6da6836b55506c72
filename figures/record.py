"""Chooses and saves entries of the record. The first part of a name says how it is kept fresh."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase

import msgspec
from filelock import FileLock

from paircore.benchmarks.recorded import RECORD, Figures, read_record
from paircore.errors import InputError
from paircore.formats.output import Output, writing
from paircore.toolchain.tools import SOURCE_ROOT

CYCLES = ("cycles/",)  # exact, so the tests run every one
SYNTHESES = ("asic/", "fpga/")  # slow, so each has a digest
ASSESSMENTS = ("assessment/",)  # likewise
TIMES = ("cpu/",)  # these depend on the processor and its compiler


def names(family: tuple[str, ...], patterns: Sequence[str] = ()) -> list[str]:
    """In the order of the patterns, and within one in the record's."""
    known = [name for name in read_record() if name.startswith(family)]
    chosen = []
    for pattern in patterns or ["*"]:
        matches = [name for name in known if fnmatchcase(name, pattern)]
        if not matches:
            raise InputError(f"nothing matches {pattern}; choose from {', '.join(known)}")
        chosen += matches
    return list(dict.fromkeys(chosen))


def lock(name: str) -> FileLock:
    return FileLock(SOURCE_ROOT / "build/figures" / f"{name}.lock")


@contextmanager
def editing() -> Iterator[dict[str, Figures]]:
    """Reads the record afresh under a lock, so that two recorders keep each other's work."""
    with lock("record"):
        record = read_record()
        yield record
        # An entry to a line keeps diffs and merges small.
        lines = [
            f"{json.dumps(k)}: {json.dumps(msgspec.to_builtins(v))}" for k, v in record.items()
        ]
        with writing(Output(RECORD, force=True)) as (file,):
            file.write("{\n" + ",\n".join(lines) + "\n}\n")


def mark_stale(family: tuple[str, ...], is_stale: Callable[[str, Figures], bool]) -> None:
    seen = {name: entry for name, entry in read_record().items() if name.startswith(family)}
    stale = {name: is_stale(name, entry) for name, entry in seen.items()}
    with editing() as entries:
        for name, entry in seen.items():
            if entries[name] == entry:  # or else a recorder has just replaced it
                entries[name] = msgspec.structs.replace(entry, stale=stale[name])


def update(name: str, **changes: object) -> None:
    with editing() as record:
        record[name] = msgspec.structs.replace(record[name], **changes)
