"""A small program for clusters, with the answers that it should give."""

from dataclasses import replace
from functools import cache, partial

from paircore.compiler import trace as t
from paircore.compiler.link import compile_program
from paircore.jobs.task import Task, to_words
from paircore.machine.isa import Fault
from paircore.targets.choice import configure
from paircore.toolchain.roms import Compiled
from paircore.toolchain.sources import CLUSTER_SIZES

MACHINE = configure("bn258", "fast")
P, WORDS = MACHINE.curve.p, MACHINE.arithmetic.integer_words
WIDTH = 10  # numbers that a core sends, which is more than an inbox holds
NOBODY = 99
SPEAK_FIRST, POSTSCRIPT = 0b01, [1] * 9  # an option, and what it adds: too much for an inbox
CHILDREN = {0: (1, 2, 4), 2: (3,), 4: (5, 6), 6: (7,)}


def children(core, cores):
    return [child for child in CHILDREN.get(core, ()) if child < cores]


def fault_of(core):
    """Neighbours differ, and none is a fault that the cluster raises itself."""
    return Fault(Fault.NOT_ON_CURVE + core % 5)


@t.subroutine
def _absorb(total):
    total[0] = total[0] * t.constant(3) + t.receive()


@t.subroutine
def _emit(total):
    t.send(total[0])
    total[0] = total[0] + t.constant(1)


@t.subroutine
def _square(total):
    total[0] = total[0] * total[0]


@t.subroutine
def _square_for_an_item(total):
    t.take(1)
    _square(total)


@t.subroutine
def _speak_first(total, *, speakers, is_root):
    """Sends while its input backs up. A child first makes room for the host's packet."""
    early = 0 if is_root else 2
    _absorb.times(early)(total)
    _emit.times(WIDTH)(total)
    _absorb.times(len(POSTSCRIPT) - early + WIDTH * speakers)(total)


@t.subroutine
def _listen_first(total, *, speakers):
    _absorb.times(WIDTH * speakers)(total)
    _emit.times(WIDTH)(total)


def _role(core, cores):
    """Takes a number, and the core that is to refuse it."""
    total = t.local("total")
    total[0] = t.receive() + t.constant(core)
    t.require_nonzero(t.receive() - t.constant(core), fault_of(core))
    _square.when(1)(total)
    _square_for_an_item.while_items_remain()(total)
    speakers = len(children(core, cores))
    _speak_first.when(0)(total, speakers=speakers, is_root=core == 0)
    _listen_first.when(0, is_set=False)(total, speakers=speakers)


def role_answer(number, cores, squarings=0, core=0):
    total = pow(number + core, 2**squarings, P)
    for child in children(core, cores):
        for each in role_answer(number, cores, squarings, child):
            total = 3 * total + each
    return [(total + i) % P for i in range(WIDTH)]


def _square_once():
    """Refuses 0, and is slow on 1, so that later jobs finish before it."""
    total = t.local("total")
    total[0] = t.receive()
    t.require_nonzero(total[0])
    t.flag_if_zero(total[0] - t.constant(1))
    _linger.if_flag()(total)
    _square_for_an_item.while_items_remain()(total)
    t.send(total[0])


@t.subroutine
def _linger(total):
    _square.times(30)(total)


def _dawdle():
    """Like a pairing that checks P before it reads Q, but for half of its time."""
    total = t.local("total")
    total[0] = t.receive()
    _linger.times(2)(total)
    _absorb.times(8)(total)
    _linger.times(2)(total)
    t.send(total[0])


@cache
def toys():
    roles = {f"core{i}_of{n}": partial(_role, i, n) for n in CLUSTER_SIZES for i in range(n)}
    entries = roles | {"square_once": _square_once, "dawdle": _dawdle}
    program = t.trace(MACHINE.curve, {name: t.public(body) for name, body in entries.items()})
    return Compiled(program, compile_program(program, MACHINE))


def together(cores, number=5, culprit=NOBODY, **job):
    return Task(toys(), f"core0_of{cores}", to_words([number, culprit], WORDS), **job)


def speaking_first(cores, number):
    task = together(cores, number, options=SPEAK_FIRST)
    return replace(task, words=[*task.words, *to_words(POSTSCRIPT, WORDS)])


def dealt(numbers, entry="square_once", each=1):
    return Task(toys(), entry, to_words(numbers, WORDS), len(numbers) // each, dealt=True)
