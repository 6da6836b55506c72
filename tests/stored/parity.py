"""The source of the stored image that has what image.py lacks: the test for an odd number."""

from paircore import language as pc


@pc.entry
def main():
    x = pc.receive()
    pc.flag_if_odd(x)
    pc.send(pc.select(3 * x + 1, x))
