"""The source of the stored images, which between them use every instruction and every record."""

from paircore import language as pc


@pc.subroutine
def fill(x):
    x[0] = pc.receive().with_upper(pc.receive())


@pc.subroutine
def absorb(x, total):
    total[0] = total[0] * x[0] - 5 * x[0].conjugate()


@pc.subroutine
def square(x):
    x[0] = x[0].square()


@pc.subroutine
def chunk(total):
    x = pc.local("x", 1, items=2)
    pc.take(2)
    fill.each()(x)
    absorb.each()(x, total)


@pc.entry
@pc.public
def main():
    total, scale = pc.local("total"), pc.local("scale")
    scale[0] = pc.receive()
    pc.require_nonzero(scale[0].re())
    pc.invert(scale)
    total[0] = pc.constant(pc.the_curve().field(1 << 100, 3))
    chunk.while_items_remain()(total)
    square.when(1)(total)
    square.when(2, is_set=False)(total)
    pc.receive_flag()
    square.if_flag()(total)
    pc.flag_if_zero(pc.receive())
    result = pc.select(total[0] * scale[0].re(), total[0])
    pc.send(result)
    pc.send(result.im())
