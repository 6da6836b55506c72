"""A program of a user's own, which filled the constants of least.toml."""

from paircore import language as pc


@pc.entry
def main():
    pc.send(pc.receive() * pc.constant(1 << 100))
