"""The source of a stored image that has the library's checks, and its own use of option bit 0."""

from paircore import language as pc


@pc.public
@pc.subroutine
def validate_mine(x):
    pc.require_zero(x[0] - 5)


@pc.entry
def main():
    f, pair = pc.local("f", pc.GT_WORDS), pc.local("pair", pc.PAIR_WORDS)
    pc.receive_pair(pair)
    pc.miller_loop(f, pair)
    pc.final_exponentiation(f)
    pc.gt_send(f)


@pc.entry
def own():
    x = pc.local("x")
    x[0] = pc.receive()
    validate_mine.when(0)(x)
    pc.send(x[0])
