"""Stack frames that an unwinder can follow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from paircore.cpu.assembly.writer import Writer
from paircore.machine.bits import ceiling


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


@contextmanager
def riscv_frame(emit: Writer, size: int) -> Iterator[None]:
    """Saves ra and every s register. Ends by returning."""
    saved = ("ra", *(f"s{n}" for n in range(12)))
    saving, size = (16 * ceiling(each, 16) for each in (4 * len(saved), size))

    def grow(by: int) -> None:
        *before, last = riscv_offset("sp", "sp", -by)
        emit(*before)
        emit.grow(last, by)

    grow(saving)
    emit(*(f"sw {register}, {4 * i}(sp)" for i, register in enumerate(saved)))
    emit.saved(saved)
    grow(size)
    yield
    grow(-size)
    emit(*(f"lw {register}, {4 * i}(sp)" for i, register in enumerate(saved)))
    emit.restored(saved)
    grow(-saving)
    emit("ret")


def riscv_offset(out: str, base: str, offset: int) -> list[str]:
    """out = base + offset. A long offset goes through ra, which must have been saved."""
    if not -2048 <= offset < 2048:
        return [f"li ra, {offset}", f"add {out}, {base}, ra"]
    return [f"addi {out}, {base}, {offset}"] * (offset != 0 or out != base)
