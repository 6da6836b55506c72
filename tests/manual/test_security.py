"""Every promise in docs/security.md names a test, and that test exists."""

import re

import pytest

from paircore.toolchain.tools import SOURCE_ROOT

PAGE = (SOURCE_ROOT / "docs/security.md").read_text("utf-8")
NAMED = re.compile(r"`((?:tests|formal|cocotb_tests|verification)/[^`:]+)(?:::(\w+))?`")


def test_every_promise_names_a_test():
    promises = re.findall(r"^\| (?!promise \||countermeasure \||--- ).*", PAGE, re.M)
    assert promises and [row for row in promises if not NAMED.search(row)] == []


@pytest.mark.parametrize(("file", "test"), sorted({*NAMED.findall(PAGE)}))
def test_a_named_test_exists(file, test):
    source = (SOURCE_ROOT / file).read_text("utf-8")
    assert not test or f"def {test}(" in source
