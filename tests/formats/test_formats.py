"""Input files: every way of saving one reads the same, and every refusal names place and cause."""

import io
import json

import pytest

from paircore.errors import InputError
from paircore.formats import MAX_PAIRS, Pair, PairsInput, parse_pairs, read_pairs, to_hex
from paircore.formats.text import MAX_BYTES

DOCUMENT = {
    "note": "café",
    "curve": "bn258",
    "pairing": " Ate ",
    "pairs": [{"p": [1, "0x2a"], "q": [["3", 4], [5, 6]]}, {"p": None, "q": None}],
}
TEXT = json.dumps(DOCUMENT, indent=1, ensure_ascii=False)
PAIRS = (Pair((1, 42), ((3, 4), (5, 6))), Pair(None, None))


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(content):
        data = content if isinstance(content, bytes) else content.encode()
        (tmp_path / "in.json").write_bytes(data)
        return read_pairs("in.json")

    return read


def with_p(x, y="1"):
    return f'{{"pairs": [{{"p": [{x}, {y}], "q": null}}]}}'


def refusal(reader, *arguments):
    with pytest.raises(InputError) as caught:
        reader(*arguments)
    message = str(caught.value)
    assert message.isprintable() and len(message) < 300
    return message


def short(value):
    return ascii(value)[:30]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=short)
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be", "cp1252"],
)
def test_every_way_of_saving_reads_the_same(read, encoding, newline):
    saved = TEXT.replace("\n", newline).encode(encoding)
    assert read(saved) == PairsInput("in.json", "bn258", "ate", PAIRS)


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    assert read_pairs("-") == PairsInput("standard input", "bn258", "ate", PAIRS)


def test_python_callers_may_use_tuples_and_pairs():
    document = {"pairs": (((1, "0x2a"), ((3, 4), (5, 6))), Pair(None, None))}
    assert parse_pairs(document, "call") == PairsInput("call", None, None, PAIRS)
    assert "call: pairs[0].p[0]: a negative" in refusal(
        parse_pairs, {"pairs": [Pair((-1, 2), None)]}, "call"
    )


@pytest.mark.parametrize(
    "spelling",
    [
        "43981",
        '"+43981"',
        '"43_981"',
        '"0x_ab_cd"',
        '"0o125715"',
        '"43981"',
        '" 043981 "',
        '"0xabcd"',
        '"0X00ABCD"',
        '"abCD"',
        '"0xab\r\n cd"',
    ],
)
def test_every_spelling_of_a_number_reads_the_same(read, spelling):
    assert read(with_p(spelling)).pairs[0].p == (0xABCD, 1)


def test_bare_hex_may_start_as_binary_does(read):
    assert read(with_p('"0b1f"', '"0b"')).pairs[0].p == (0xB1F, 0xB)


def test_numbers_are_never_reduced(read):
    assert read(with_p(2**1024 - 1)).pairs[0].p == (2**1024 - 1, 1)


def test_digits_beside_bare_hex_are_read_only_where_there_is_no_doubt(read):
    assert read(with_p('"0002"', '"ff"')).pairs[0].p == (2, 255)
    assert read(with_p(f'"{10**70}"', '"ff"')).pairs[0].p == (10**70, 255)
    assert "p[0]: '10' could be decimal" in refusal(read, with_p('"10"', '"ff"'))
    assert "p[1]: '10' could be decimal" in refusal(read, with_p('"ff"', '"10"'))


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("1.0", "a float"),
        ("NaN", "a float"),
        ("1e999", "a float"),
        ('"1.23E+76"', "looks like a float"),
        ('"1e5"', "looks like a float"),
        ("true", "a boolean"),
        ("null", "null"),
        ("[1]", "a list of 1"),
        ("-1", "a negative number"),
        ('"-0x1"', "a negative number"),
        (str(2**1024), "more than 1024 bits"),
        ("9" * 100_000, "more than 1024 bits"),
        (f'"{"9" * 100_000}"', "more than 1024 bits"),
        ('""', "not a number"),
        ('"0x"', "not a number"),
        ('"-1"', "a negative number"),
        ('"\u22121"', "a negative number"),
        ('".5"', "looks like a float"),
        ('"0b101"', "could be binary or hex"),
        ('"0B1010_0101"', "could be binary or hex"),
        ('"0b102"', "could be binary or hex"),
        ('"1011b"', "could be binary or hex"),
        ('"0o18"', "not a number"),
        ('"1__000"', "not a number"),
        ('"1,000"', "has separators"),
        ('"12h"', "marks hex in another way"),
        ('"\uff11\uff12"', "U+FF11 is no ASCII digit"),
        ('"2\u00b2"', "U+00B2 is no ASCII digit"),
        ('"\u0663"', "not a number"),
        ('"\\u001b[2J\\n' + "z" * 999 + '"', r"'\x1b[2J\nzzz"),
    ],
    ids=short,
)
def test_a_bad_number_is_refused_by_place_and_cause(read, spelling, cause):
    message = refusal(read, with_p(spelling))
    assert message.startswith("in.json: pairs[0].p[0]: ")
    assert cause in message


@pytest.mark.parametrize(
    ("text", "start"),
    [
        (" \n", "empty"),
        ('{"pairs":\r\n [', "line 2, column 3: the JSON ends too early"),
        ('{"pai', "line 1, column 2: the JSON ends too early"),
        ("{'pairs': []}", "line 1, column 2: not valid JSON"),
        (b"\x89PNG\r\n\x1a\n", "line 1, column 1: not valid JSON"),
        ("[" * 1_000_000, "the JSON is nested too deeply"),
        ('{"pairs": [], "pairs": []}', "the key 'pairs' appears twice"),
        ("[]", "a list of 0; expected an object"),
        ("{}", "pairs: missing"),
        ('{"pairs": {}}', "pairs: an object; expected a list"),
        ('{"pairs": [], "curve": 254}', "curve: an integer"),
        ('{"pairs": [], "pairing": []}', "pairing: a list"),
        ('{"pairs": [null]}', "pairs[0]: null"),
        ('{"pairs": [{"p": null}]}', "pairs[0].q: missing"),
        ('{"pairs": [{"q": null}]}', "pairs[0].p: missing"),
        ('{"pairs": [{"p": "12", "q": null}]}', "pairs[0].p: the text '12'"),
        ('{"pairs": [{"p": [1, 2, 1], "q": null}]}', "pairs[0].p: a list of 3"),
        ('{"pairs": [{"p": null, "q": [1, 2]}]}', "pairs[0].q[0]: an integer"),
        ('{"pairs": [{"p": null, "q": [[1, 2], [3, 0.5]]}]}', "pairs[0].q[1][1]: a float"),
    ],
    ids=short,
)
def test_a_bad_document_is_refused_by_place_and_cause(read, text, start):
    assert refusal(read, text).startswith(f"in.json: {start}")


@pytest.mark.parametrize(
    ("text", "remedy"),
    [("// note\n{}", "remove comments"), ("[1,]", "trailing comma"), ("[0x2a]", "hex in double")],
)
def test_common_slips_in_json_are_named(read, text, remedy):
    assert remedy in refusal(read, text)


def test_the_limit_on_pairs_is_exact():
    pairs = [(None, None)] * MAX_PAIRS
    assert len(parse_pairs({"pairs": pairs}, "call").pairs) == 4096
    assert "too many pairs: 4097" in refusal(parse_pairs, {"pairs": [*pairs, "unread"]}, "call")


def test_the_limit_on_size_is_exact(read):
    assert read(TEXT.encode().ljust(MAX_BYTES)).pairs == PAIRS
    assert refusal(read, TEXT.encode().ljust(MAX_BYTES + 1)) == "in.json: larger than 16 MB"


@pytest.mark.parametrize("name", ["absent.json", ".", "two\nlines"])
def test_an_unreadable_path_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    assert "cannot be read" in refusal(read_pairs, name)


def test_hex_is_as_wide_as_the_modulus():
    assert to_hex(0xA, 0x1FFFF) == "0x00000a"
    assert to_hex(0, 0xFFFF) == "0x0000"
