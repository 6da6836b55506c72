"""Stack frames that an unwinder can follow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from paircore.cpu.assembly.writer import Writer


@contextmanager
def x86_frame(emit: Writer, saved: Sequence[str], size: int) -> Iterator[None]:
    """For both widths. Ends by returning."""
    word, pointer = (8, "%rsp") if saved[0].startswith("%r") else (4, "%esp")
    for register in saved:
        emit.grow(f"push {register}", word)
        emit.saved([register])
    if size:
        emit.grow(f"sub ${size}, {pointer}", size)
    yield
    if size:
        emit.grow(f"add ${size}, {pointer}", -size)
    for register in reversed(saved):
        emit.grow(f"pop {register}", -word)
        emit.restored([register])
    emit("ret")


@contextmanager
def arm_frame(
    emit: Writer, saved: Sequence[int], size: int, vectors: Sequence[int] = ()
) -> Iterator[None]:
    """Saves those r and d registers, and lr. Ends by returning."""
    core, doubles = [f"r{n}" for n in saved], [f"d{n}" for n in vectors]
    listed, vector_list = ", ".join(core), "{" + ", ".join(doubles) + "}"
    emit(f".save {{{listed}, lr}}")
    emit.grow(f"push {{{listed}, lr}}", 4 * len(core) + 4)
    emit.saved([*core, "lr"])
    if doubles:
        emit(f".vsave {vector_list}")
        emit.grow(f"vpush {vector_list}", 8 * len(doubles))
        emit.saved(doubles, size=8)
    if size:
        emit(f".pad #{size}")
        emit.grow(f"sub sp, #{size}", size)
    yield
    if size:
        emit.grow(f"add sp, #{size}", -size)
    if doubles:
        emit.grow(f"vpop {vector_list}", -8 * len(doubles))
        emit.restored(doubles)
    emit(f"pop {{{listed}, pc}}")
