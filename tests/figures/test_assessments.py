"""The recorded campaigns meet their targets, and say when the design has moved on."""

import pytest
from msgspec.structs import replace

from figures import assessments, record
from figures.assessments import FAULTS, LEAKAGE, is_stale
from figures.pages import filled
from figures.tables.assessment import count
from figures.view import View
from paircore.benchmarks.recorded import STALE, STALE_MARK, read_record
from paircore.toolchain.sources import write_rtl
from verification.faults.bench import FORBIDDEN, Outcome
from verification.faults.campaign import SCENARIOS

RECORD = read_record()


@pytest.mark.parametrize("name", record.names(record.ASSESSMENTS))
def test_a_campaign_is_marked_stale_exactly_when_its_digest_differs(name):
    assert RECORD[name].stale == is_stale(name, RECORD[name]), "run `python -m figures pages`"
    assert RECORD[name].values["minutes"] < 60


@pytest.mark.parametrize(("added", "changes"), [("// A remark.", False), ("wire w;", True)])
def test_the_digest_follows_the_rtl_and_not_its_comments(added, changes, monkeypatch):
    def edited(machine, folder):
        names = write_rtl(machine, folder)
        with (folder / names[-1]).open("a") as file:
            file.write(added)
        return names

    before = assessments.digest()
    monkeypatch.setattr(assessments, "write_rtl", edited)
    assert (assessments.digest() != before) == changes


@pytest.mark.parametrize("table", ["faults", "faults-aimed", "faults-strata", "leakage"])
def test_a_stale_campaign_says_so(table):
    view = View({name: replace(entry, stale=True) for name, entry in RECORD.items()})
    lines = filled(f"<!-- table: {table} --><!-- end -->", view).splitlines()
    assert STALE_MARK in lines[2] and f"Results {STALE}" in lines[-3]


def test_no_recorded_fault_broke_hardened_and_each_kind_broke_suite():
    values = RECORD[FAULTS].values
    assert all(
        count(values, f"hardened/{job}/all", "faults") >= 20_000 for job in ("sign", "verify")
    )
    for name in SCENARIOS:
        assert (
            sum(count(values, name, outcome) for outcome in Outcome)
            >= count(values, name, "faults")
            > 0
        )
    for outcome in FORBIDDEN:
        broken = {name.partition("/")[0] for name in SCENARIOS if count(values, name, outcome)}
        assert broken == {"suite"}, outcome


@pytest.mark.parametrize("messages", ["fixed-message", "random-messages"])
def test_the_recorded_traces_show_the_key_on_suite_and_not_on_hardened(messages):
    def value(profile, key):
        return RECORD[LEAKAGE].values[f"{profile}/{messages} {key}"]

    assert value("hardened", "traces") >= 20_000 and value("suite", "first exceeded") <= 1000
    assert value("hardened", "peak") < value("hardened", "threshold")
