"""A pairing processor with its compiler, golden model and tools.

The names here and in `paircore.language` are the public interface. The subpackages may change.
"""

# The command cannot catch Ctrl-C until this file has run, so it imports nothing, not even `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from paircore.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module
        from importlib.util import find_spec

        if name.isidentifier() and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        if name == "__all__":
            return [key for key in vars(import_module(f"{__name__}.public")) if key[0] != "_"]
        if not name.startswith("_") and name in __getattr__("__all__"):
            return getattr(import_module(f"{__name__}.public"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
