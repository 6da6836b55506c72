"""A stand-in for the compiler, where a test wants only an old image's traced program."""

from paircore.compiler.image import Image


def no_code(program, machine):
    return Image((), (), program.entries, ())
