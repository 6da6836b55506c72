"""The source of the stored image that has what only a hardened core runs."""

from paircore import language as pc


@pc.entry
def main():
    mask = pc.random()
    masked = pc.barrier(pc.receive() + mask)
    pc.send(3 * masked - 3 * mask)
