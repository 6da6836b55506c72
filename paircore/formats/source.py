"""A user's microcode: a Python file that is run, and whose entries are traced."""

import os
import sys
import traceback
from collections import UserDict
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from paircore.compiler import ir
from paircore.compiler.trace import Entry, source_file
from paircore.errors import InputError, PaircoreError, SourceError
from paircore.formats.place import quote
from paircore.formats.text import read_text, source_name
from paircore.microcode.design import Design

_MODULE = "paircore_source"
_CAUSE_LENGTH = 300


class _InOrderOfBinding(UserDict[str, object]):
    """A module's names. An entry is numbered by where it stands, even if it hides an import."""

    def __init__(self, module: ModuleType) -> None:
        self.data = vars(module)

    def __setitem__(self, name: str, value: object) -> None:
        self.data.pop(name, None)
        self.data[name] = value


def trace_source(path: str | Path, design: Design) -> ir.Program:
    text, name = read_text(path), source_name(path)
    if "\0" in text:
        advice = "the source comes first, then the image; an old image needs --upgrade"
        raise InputError(f"{name}: not Python source; {advice}")
    with blamed_on(name), _running(path) as module:
        code = compile(text, name, "exec", dont_inherit=True)
        exec(code, vars(module), _InOrderOfBinding(module))
        entries = {k: v.function for k, v in vars(module).items() if isinstance(v, Entry)}
        if not entries:
            raise InputError("no entry; mark a function with @entry from paircore.language")
        for key in entries:  # a job names its entry, and white space around that is dropped
            if not (isinstance(key, str) and key.isprintable() and key == key.strip() != ""):
                raise InputError(
                    f"the entry {quote(str(key))} needs a name that a job can give: "
                    "printable text, with no space at either end"
                )
        return design.trace(entries, any_degree=True)


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Turns whatever goes wrong into one line, with the innermost line of that file."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        line, cause = _located(error, name)
        cause = " ".join("".join(c if c.isprintable() else " " for c in cause).split())
        where = f"{name}: line {line}" if line else name
        raise InputError(f"{where}: {cause[:_CAUSE_LENGTH]}") from error


def _located(error: BaseException, name: str) -> tuple[int, str]:
    if isinstance(error, SyntaxError) and error.filename == name:
        return error.lineno or 0, f"{type(error).__name__}: {error.msg}"
    if isinstance(error, SourceError) and error.line:
        return error.line, str(error)
    frames = traceback.walk_tb(error.__traceback__)
    line = [0, *(line for frame, line in frames if frame.f_code.co_filename == name)][-1]
    if isinstance(error, SystemExit):
        return line, f"the source exits, with {error.code!r}"
    if isinstance(error, PaircoreError):
        return line, str(error)
    return line, f"{type(error).__name__}: {error}".removesuffix(": ")


@contextmanager
def _running(path: str | Path) -> Iterator[ModuleType]:
    """The source may print, and import its neighbours. Neither outlasts it."""
    folder = Path(os.path.realpath(path)).parent
    saved, before = (list(sys.path), sys.dont_write_bytecode), set(sys.modules)
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    module.__file__ = str(path)
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True  # which would hide an edit made within the same second
    token = source_file.set(source_name(path))
    try:
        with redirect_stdout(sys.stderr):
            yield module
    finally:
        source_file.reset(token)
        sys.path[:], sys.dont_write_bytecode = saved
        for name in set(sys.modules) - before:
            if name == _MODULE or _is_neighbour(name, folder):
                del sys.modules[name]


def _is_neighbour(name: str, folder: Path) -> bool:
    top, file = name.partition(".")[0], getattr(sys.modules[name], "__file__", None) or ""
    return top != "paircore" and file.startswith(str(folder / top))
