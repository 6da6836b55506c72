"""Runs the project's own tests in this process, with a change to the RTL that their tools read."""

import os
import re
import resource
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

import click
import pytest
from _pytest.runner import runtestprotocol

from paircore.toolchain import tools
from paircore.toolchain.tools import SOURCE_ROOT, Tool

Tests = Mapping[str, Sequence[pytest.Item]]  # by pattern


def with_tests(patterns: Sequence[str], work: Callable[[Tests], None], scratch: Path) -> None:
    """Collects the tests once, and leaves running them to `work`."""
    failure: list[Exception] = []

    class Plugin:
        def pytest_runtestloop(self, session: pytest.Session) -> bool:
            try:
                work({pattern: _named(pattern, session.items) for pattern in patterns})
            except Exception as error:  # pytest would report it as its own
                failure.append(error)
            return True

    files = {pattern.split("::")[0] for pattern in patterns}
    options = ["-qq", "--tb=short", "--capture=no", f"--basetemp={scratch}"]
    status = pytest.main(
        [*options, *(str(SOURCE_ROOT / name) for name in sorted(files))], [Plugin()]
    )
    if failure:
        raise failure[0]
    if status != pytest.ExitCode.OK:
        raise click.ClickException(f"pytest ended with status {status}")


def _named(pattern: str, tests: Sequence[pytest.Item]) -> list[pytest.Item]:
    expression = re.escape(pattern).replace(r"\*", ".*")
    named = [test for test in tests if re.fullmatch(expression, test.nodeid)]
    if not named:
        raise click.ClickException(f"no test is called {pattern}")
    return named


def require_pass(test: pytest.Item, log: Path) -> None:
    with _output_to(log):
        reports = runtestprotocol(test, log=False)
    if problems := [report.longreprtext for report in reports if not report.passed]:
        raise click.ClickException(f"{test.nodeid} does not pass; see {log}\n{problems[0]}")


def fails(test: pytest.Item, log: Path, seconds: int) -> bool:
    """Runs it in a fork. The limit is on each process's CPU time, which no other load inflates."""
    if (child := os.fork()) == 0:
        status = 1
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            test.config.option.tbstyle = "line"
            require_pass(test, log)
            status = 0
        finally:
            os._exit(status)
    return os.waitpid(child, 0)[1] != 0


def cpu_seconds() -> float:
    """Of this process and those that it has waited for."""
    return sum(os.times()[:4])


@contextmanager
def _output_to(log: Path) -> Iterator[None]:
    """The simulators' too."""
    saved = {number: os.dup(number) for number in (1, 2)}
    with log.open("w") as file:
        for number in saved:
            os.dup2(file.fileno(), number)
    try:
        yield
    finally:
        for number, copy in saved.items():
            os.dup2(copy, number)
            os.close(copy)


@dataclass
class Instrument:
    """What to add to every run of some tools. It is part of their builds' keys in the cache."""

    names: Sequence[str] = field(repr=False)
    arguments: Sequence[str]
    files: Mapping[str, str]  # written into the build's folder, over its copies of the RTL
    build_seconds: float = field(default=0, repr=False)

    @contextmanager
    def fitted(self) -> Iterator[None]:
        instrument = self

        class Fitted(Tool):
            def run(self, *args: str | Path, cwd: Path | None = None) -> str:
                if cwd is None:  # a question, since every build has a folder
                    return super().run(*args)
                for name, text in instrument.files.items():
                    (cwd / name).write_text(text)
                began = cpu_seconds()
                log = super().run(*instrument.arguments, *args, cwd=cwd)
                instrument.build_seconds += cpu_seconds() - began
                return log

        def tool(name: str, command: tuple[str, ...], env: dict[str, str], identity: str) -> Tool:
            if name in self.names:
                return Fitted(name, command, env, f"{identity} {self}")
            return Tool(name, command, env, identity)

        with patch.object(tools, "Tool", tool):
            yield
