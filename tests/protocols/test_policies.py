"""The policy language, and the secret sharing that follows a policy."""

import random
import time
import unicodedata
from itertools import combinations

import pytest

from paircore import InputError
from paircore.curves import curve_named
from paircore.formats.place import Place
from paircore.protocols.abe.names import parse_attributes, written
from paircore.protocols.abe.policy import Gate, leaves, parse_policy, policy_text
from paircore.protocols.abe.secret_sharing import recombination, shares

HERE, R = Place("test"), curve_named("bn254n").r


def parsed(text):
    return parse_policy(text, HERE)


@pytest.mark.parametrize(
    ("text", "policy"),
    [
        ("a or b AND c", Gate(1, ("a", Gate(2, ("b", "c"))))),
        ("(a Or b)and\r\n\t((c))", Gate(2, (Gate(1, ("a", "b")), "c"))),
        ("2 OF(a,b or c,1 of (a))", Gate(2, ("a", Gate(1, ("b", "c")), "a"))),
        (" head  of\u00a0sales and level 2", Gate(2, ("head of sales", "level 2"))),
        ("2 offices or android or O'Brien", Gate(1, ("2 offices", "android", "O'Brien"))),
        ('"R and D, (old)" or "6"" nail" or "R&D"', Gate(1, ("R and D, (old)", '6" nail', "R&D"))),
        (unicodedata.normalize("NFD", "médecin chef or 医生"), Gate(1, ("médecin chef", "医生"))),
    ],
)
def test_a_policy_is_read_as_written(text, policy):
    assert parsed(text) == policy == parsed(policy_text(policy))
    names = list(dict.fromkeys(leaves(policy)))
    assert parse_attributes(" , ".join(map(written, leaves(policy))), HERE) == names


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("", 1, "expected an attribute, found the end"),
        ("a and", 6, "expected an attribute, found the end"),
        ("é or or b", 6, "expected an attribute, found 'or'"),
        ("a and (b or c", 7, "never closed"),
        ("a or b)", 7, "or the end, found '\\)'"),
        ("a, b", 2, "found ','"),
        ("(a, b)", 3, "found ','"),
        ("a (b)", 3, "found '\\('"),
        ('a "b"', 3, "found 'b'"),
        ("2 of a", 6, "expected '\\(' after the threshold"),
        ("2 of (a, b,)", 12, "expected an attribute"),
        ("x or 3 of (a, b)", 6, "must be 1 to 2"),
        ("0 of (a, b)", 1, "must be 1 to 2"),
        pytest.param("9" * 5000 + " of (a)", 1, "must be 1 to 1", id="huge threshold"),
        ('a or "b', 6, "quote is never closed"),
        ('a or " "', 7, "1 to 200 characters"),
        pytest.param("a or " + "b" * 201, 6, "1 to 200 characters", id="long name"),
        ("a and not b", 7, "cannot negate"),
        ("doctor and [cardiology or surgery or oncology]", 12, "only the ASCII parentheses"),
        ("x or level >= 5", 12, "cannot compare"),
        ("a && b", 3, "the operators are"),
        ("a||b", 2, "the operators are"),
        ("a or 'b c'", 6, "double quotes"),
        ("a or b\x1b[0m", 7, "U\\+001B"),
        ("a\nb", 2, "U\\+000A"),
        ('"a""\u202eb"', 5, "U\\+202E"),
        ("caf\udce9", 4, "use UTF-8"),
    ],
)
def test_a_malformed_policy_gets_its_column_and_cause(text, column, cause):
    with pytest.raises(InputError, match=f"^test: column {column}: .*{cause}"):
        parsed(text)


SLIPS = [
    *(f"a{mark}b" for mark in "[]{}<>&|/\\;+!~^*=?#$%`"),
    *(f"a{mark}b" for mark in "（）［］【】「」〈〉⟨⟩＆｜／；，、・·∧∨¬≥≠×–—−“”«»"),  # noqa: RUF001
    *(f"a {mark} b" for mark in [*"-.:@'_\u30fc\u4e28\u1438\u0301", "--", "->"]),
    *(
        f"a{mark}b"
        for mark in "\u01c0\u01c3\u02c6\u2474\u3164\u034f\ufe0f\u200d\u2e2f\u180b\u2800\ue000"
    ),
    *(f"a {word} b" for word in ["NOT", "xor", "Nand", "nor", "except", "AND/OR", "and-not"]),
    *(f"a {word} b" for word in ["\uff21\uff2e\uff24", "\u043er", "\U0001d428\U0001d42b"]),
    *[
        "-a",
        "a-",
        "a.",
        "a- b",
        "a -b",
        "level >= 5",
        "\u02bca",
        "医生and护士",
        "a and\u200c b",
        "either a",
    ],
]


@pytest.mark.parametrize("name", SLIPS, ids=ascii)
def test_what_may_be_meant_as_an_operator_needs_quotes(name):
    for read in (parse_policy, parse_attributes):
        with pytest.raises(InputError, match=r"column \d+: ") as refused:
            read(name, HERE)
        assert str(refused.value).endswith(f'in double quotes: "{name}"')
    assert parse_attributes(f'"{name}"', HERE) == [name] == [parsed(f'"{name}"')]
    assert parse_policy(name, HERE, stored=True) == name == parsed(written(name))


@pytest.mark.parametrize(
    "name",
    [
        *["on-call", "role:admin", "ada@example.org", "v1.2", "_x_", "2027", "O\u2019Brien"],
        *["research_and_development", "notary", "nőt", "врач", "γιατρός", "רופא", "طبيب", "医生"],
        *["डॉक्टर", "แพทย์", "의사", "サーバー", "col·legi", "བོད་ཡིག", "\u02bbohana", "a\u0301"],
        *["\u0645\u06cc\u200c\u0631\u0648\u0645", "\u0d05\u0d35\u0d28\u0d4d\u200d"],
    ],
    ids=ascii,
)
def test_words_of_any_script_need_no_quotes(name):
    assert parsed(f"x and {name}") == Gate(2, ("x", unicodedata.normalize("NFC", name)))
    assert written(name) == name


def test_a_typed_policy_is_read_back_from_a_ciphertext_as_it_was_sealed():
    rng, accepted = random.Random(3), 0
    pieces = [*"aab2é医-.'\"(),[&", " ", " ", " and ", " or ", "2 of ", "of", "not", "\u0301"]
    for _ in range(5000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 6)))
        (name,) = parse_attributes([f"{text}x"], HERE)
        assert parsed(written(name)) == name
        try:
            policy = parsed(text)
        except InputError:
            continue
        accepted += 1
        assert parse_policy(text, HERE, stored=True) == policy == parsed(policy_text(policy))
    assert accepted > 300


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("", "column 1: expected an attribute"),
        ("a,,b", "column 3: expected an attribute"),
        ("x, a; b", "column 5: ';'"),
        ("a,", "column 3: expected an attribute"),
        ("a and b", "column 3: expected a comma, found 'and'; .* quote"),
        pytest.param(",".join(map(str, range(1025))), "more than 1024", id="long text"),
        (list(map(str, range(1025))), "1 to 1024"),
        ([], "1 to 1024"),
        (["a", "b\0"], r"\[1\]: column 2"),
    ],
)
def test_malformed_attributes_are_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        parse_attributes(given, HERE)


def test_the_limits_are_exact_and_what_passes_them_is_refused_at_once():
    assert len(leaves(parsed(" or ".join(["a"] * 256)))) == 256
    deepest = parsed("2 of (a, b, c or d and " * 32 + "e" + ")" * 32)
    assert recombination(deepest, "ade", R)
    start = time.process_time()
    for text, cause in [
        (" or ".join(["a"] * 257), "more than 256 attributes"),
        ("(" * 33 + "a" + ")" * 33, "column 33: more than 32 levels"),
        ("1 of (" * 20_000, "more than 32 levels"),
        ("(" * 200_000, "more than 32 levels"),
        ("a" + "\u0301\u0316" * 100_000, "1 to 200 characters"),
        ("a or " * 1_000_000, "longer than"),
    ]:
        with pytest.raises(InputError, match=cause):
            parsed(text)
    assert time.process_time() - start < 2


def random_policy(rng, depth=3):
    if not depth or rng.random() < 0.25:
        return rng.choice("abcdef")
    children = tuple(random_policy(rng, depth - 1) for _ in range(rng.randint(2, 4)))
    return Gate(rng.randint(1, len(children)), children)


def fewest_rows(policy, held):
    """By trying every choice; infinite where the policy does not hold."""
    if isinstance(policy, str):
        return 1 if policy in held else float("inf")
    costs = [fewest_rows(child, held) for child in policy.children]
    return min(map(sum, combinations(costs, policy.needed)))


def matrix(policy):
    """Sharing is linear, so each unit vector of (secret, randomness) gives a column."""
    size = len(leaves(policy))
    units = (iter([int(i == j) for j in range(size)]) for i in range(size))
    return list(zip(*(shares(policy, next(u), R, u.__next__) for u in units), strict=True))


def reveals_the_secret(rows, size):
    """Whether (1, 0, ..., 0) is in the rows' span."""
    rows = [*rows, (1,) + (0,) * (size - 1)]
    while len(rows) > 1:
        first, *rows = rows
        if (at := next((i for i, n in enumerate(first) if n), None)) is not None:
            rows = [
                [(n * first[at] - m * row[at]) % R for n, m in zip(row, first, strict=True)]
                for row in rows
            ]
    return not any(rows[0])


def assert_recombines(policy, plan, rng):
    secret = rng.randrange(R)
    parts = shares(policy, secret, R, lambda: rng.randrange(R))
    assert sum(w * parts[row] for row, w in plan.omegas.items()) % R == plan.delta * secret % R


def test_shares_give_the_secret_exactly_to_the_sets_that_satisfy_the_policy():
    rng, deltas = random.Random(1), set()
    for _ in range(200):
        policy, held = random_policy(rng), rng.sample("abcdef", rng.randint(1, 5))
        names, plan = leaves(policy), recombination(policy, held, R)
        assert (len(plan.omegas) if plan else float("inf")) == fewest_rows(policy, held)
        rows = [row for row, name in zip(matrix(policy), names, strict=True) if name in held]
        assert reveals_the_secret(rows, len(names)) == bool(plan)
        if plan:
            assert all(names[row] in held for row in plan.omegas)
            assert_recombines(policy, plan, rng)
        deltas.add(plan and plan.delta)
    assert {None, 1, 2, 3} <= deltas


def test_and_and_or_need_no_coefficients():
    plan = recombination(parsed("a and (x or b and c) and (d or e)"), "abce", R)
    assert (plan.omegas, plan.delta) == ({0: 1, 2: 1, 3: 1, 5: 1}, 1)


def test_coefficients_that_would_be_long_are_residues():
    rng, names = random.Random(2), tuple(map(str, range(256)))
    plan = recombination(policy := Gate(100, names), rng.sample(names, 100), R)
    assert plan.delta == 1 and all(0 < omega < R for omega in plan.omegas.values())
    assert_recombines(policy, plan, rng)
