"""The CPUs that programs build for: their compilers, and how their programs are started here."""

from __future__ import annotations

import platform
from dataclasses import dataclass
from pathlib import Path

from paircore.backends.tools import Tool, find_tool

_CPU_INFO = Path("/proc/cpuinfo")
_EXTENSIONS = {("x86-64", "asm"): {"adx", "bmi2"}, ("armv7", "neon"): {"neon"}}


@dataclass(frozen=True)
class Architecture:
    name: str
    limb_bits: int
    hosts: tuple[str, ...]  # as the system names them
    triplet: str
    debian: str
    emulator: str
    flags: tuple[str, ...] = ()

    @property
    def is_host(self) -> bool:
        return platform.machine().lower() in self.hosts

    @property
    def is_emulated(self) -> bool:
        """Every x86-64 processor also runs 32-bit code, which is not so of AArch64."""
        return not (self.is_host or (self.name == "x86" and ARCHITECTURES["x86-64"].is_host))

    def can_run(self, kernel: str) -> bool:
        """As far as Linux tells. An emulator has every extension."""
        wanted = _EXTENSIONS.get((self.name, kernel), set())
        if self.is_emulated or not wanted or not _CPU_INFO.exists():
            return True
        return wanted <= set(_CPU_INFO.read_text(encoding="utf-8", errors="replace").split())

    def tool(self, name: str) -> Tool:
        """`name` is cc, ar or size."""
        if self.is_host:
            return find_tool(name)
        packages = f"gcc-{self.triplet.replace('_', '-')} libc6-dev-{self.debian}-cross"
        program = f"{self.triplet}-{'gcc' if name == 'cc' else name}"
        return find_tool(program, _install(f"a cross compiler for {self.name}", packages))

    @property
    def link_flags(self) -> tuple[str, ...]:
        """A static program needs none of its system's libraries here."""
        return () if self.is_host else ("-static",)

    def qemu(self) -> Tool:
        return find_tool(self.emulator, _install("QEMU's user-mode emulators", "qemu-user"))

    def launcher(self) -> tuple[str | Path, ...]:
        """What goes before a program's name on a command line."""
        return self.qemu().command if self.is_emulated else ()


def _install(what: str, packages: str) -> str:
    return f"install {what} (Debian: sudo apt-get install {packages})"


ARCHITECTURES = {
    each.name: each
    for each in (
        Architecture("x86-64", 64, ("x86_64", "amd64"), "x86_64-linux-gnu", "amd64", "qemu-x86_64"),
        Architecture("x86", 32, ("i386", "i686"), "i686-linux-gnu", "i386", "qemu-i386"),
        Architecture(
            "armv7",
            32,
            ("armv7l", "armv8l"),
            "arm-linux-gnueabihf",
            "armhf",
            "qemu-arm",
            ("-mthumb",),
        ),
        Architecture(
            "aarch64", 64, ("aarch64", "arm64"), "aarch64-linux-gnu", "arm64", "qemu-aarch64"
        ),
    )
}
