"""Seeded random microcode source, of the kinds that a compiler tends to get wrong."""

from itertools import product
from random import Random

from paircore.compiler import ir
from paircore.compiler import trace as t
from paircore.compiler.values import Value
from paircore.curves import Curve

WORDS = 3  # in each variable
INPUTS = 2 * 2 * WORDS  # numbers; one flag follows them


def random_source(curve: Curve, seed: int) -> ir.Program:
    rng = Random(seed)
    numbers = [curve.field(rng.randrange(curve.p), rng.randrange(curve.p)) for _ in range(2)]
    numbers += [curve.field(n) for n in (0, 1, -1, 1 << 10, rng.randrange(curve.p))]

    def formula(pool: list[Value]) -> Value:
        a, b = rng.choices(pool, k=2)

        def small() -> int:
            return rng.randint(-(limit := rng.choice([2, 12, 70, 1023])), limit)

        def chosen() -> Value:
            rng.choice([t.flag_if_zero, t.flag_if_odd])(rng.choice([a, b, a.im(), a - a]))
            return t.select(a, b)

        return rng.choice(
            [
                lambda: a * b,
                lambda: a * b.im(),
                lambda: a.re() * b.re(),
                lambda: a + b,
                lambda: a - b.conjugate(),
                a.square,
                a.times_xi,
                lambda: a.im().with_upper(b.re()),
                lambda: a * small(),
                lambda: a * curve.field(small(), small()),
                lambda: a * rng.choice(numbers),
                lambda: t.constant(rng.choice(numbers)),
                lambda: sum((v * rng.randint(-9, 9) for v in rng.choices(pool, k=12)), a),
                chosen,
            ]
        )()

    def block(variables: tuple[t.Ref, ...]) -> None:
        words = [variable.part(i) for variable in variables for i in range(WORDS)]
        pool = [word[0] for word in words]
        for _ in range(rng.randint(4, 10)):
            pool.append(formula(pool))
        # One variable is written, since two that are the same storage may not both be.
        target, results = rng.choice(variables), pool[len(words) :]
        for i in range(WORDS):
            target[i] = rng.choice([rng.choice(pool), sum(results[i::WORDS], target[i])])

    @t.subroutine
    def rotate(x: t.Ref) -> None:
        first, *rest = x.load()
        x.store([*rest, first])

    @t.subroutine
    def swap(x: t.Ref, y: t.Ref) -> None:
        old_x, old_y = x.load(), y.load()
        x.store(old_y)
        y.store(old_x)

    @t.public
    @t.subroutine
    def routine(x: t.Ref, y: t.Ref, z: t.Ref, *, level: int) -> None:
        block((x, y, z))
        calls((x, y, z), level)
        block((x, y, z))

    def calls(variables: tuple[t.Ref, ...], level: int) -> None:
        rng.choice([rotate, rotate.times(2), rotate.when(0)])(rng.choice(variables))
        swap(*rng.choices(variables, k=2))
        word = rng.choice(variables)[0]
        t.flag_if_zero(rng.choice([word, word - word]))
        rotate.if_flag(is_set=rng.random() < 0.5)(rng.choice(variables))
        for _ in range(2 if level else 0):
            variant = rng.choice([routine, routine.times(2), routine.when(1, is_set=False)])
            variant(*rng.choices(variables, k=3), level=level - 1)

    @t.subroutine
    def fill(word: t.Ref) -> None:
        word[0] = t.receive().with_upper(t.receive())

    @t.public
    def main() -> None:
        variables = t.local("x", WORDS), t.local("y", WORDS)
        for variable, i in product(variables, range(WORDS)):
            fill(variable.part(i))
        t.receive_flag()
        variables[0][0] = t.select(variables[0][0], variables[1][1])
        calls(variables, level=2)
        for variable in variables:
            for word in variable.load():
                t.send(word)
                t.send(word.im())

    return t.trace(curve, {"main": main})
