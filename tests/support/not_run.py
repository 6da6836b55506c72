"""A pytest plugin that ends each run by saying which tests did not run, and why."""

from collections import Counter

import pytest

_LEFT_OUT = pytest.StashKey[Counter]()


def pytest_configure(config):
    config.stash[_LEFT_OUT] = Counter()


def pytest_deselected(items):
    for item in items:
        slow = item.get_closest_marker("slow") and "not slow" in item.config.option.markexpr
        reason = "slow; `make test-slow` runs them" if slow else "not selected"
        item.config.stash[_LEFT_OUT][reason] += 1


def pytest_sessionfinish(session):
    if hasattr(session.config, "workeroutput"):
        session.config.workeroutput["left_out"] = dict(session.config.stash[_LEFT_OUT])


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    """Under xdist only the workers select, and all of them leave out the same tests."""
    node.config.stash[_LEFT_OUT] |= Counter(getattr(node, "workeroutput", {}).get("left_out"))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter, config):
    yield
    skipped = Counter(
        report.longrepr[2].removeprefix("Skipped: ").partition("\n")[0]
        for report in terminalreporter.stats.get("skipped", ())
    )
    lines = [
        f"{count:6} {kind}: {reason}"
        for kind, reasons in (("skipped", skipped), ("left out", config.stash[_LEFT_OUT]))
        for reason, count in reasons.most_common()
    ]
    terminalreporter.section("not run")
    terminalreporter.line("\n".join(lines) or "nothing was skipped or left out")
