"""The failures that reach a user, each with its exit status."""


class PaircoreError(Exception):
    """Base of every error that paircore reports; its text is one line for the user."""

    exit_status = 3


class InputError(PaircoreError):
    """An input was refused. The text names the file, the element and the cause."""

    exit_status = 2


class SourceError(InputError):
    """A mistake in microcode, at a line of its source file; 0 where there is none to name."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line


class UnsatisfiedPolicyError(PaircoreError):
    """A key's attributes do not satisfy a ciphertext's policy."""

    exit_status = 1


class ToolError(PaircoreError):
    """An outside tool is missing or failed. The text says how to get it."""


class UnavailableError(ToolError):
    """A tool is not installed, or a package cannot be fetched."""


class MismatchError(PaircoreError):
    """Two back ends disagree, or an image fails its check."""
