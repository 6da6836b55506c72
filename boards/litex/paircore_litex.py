"""paircore_axi for LiteX. With this file's folder on Python's path:

    from paircore_litex import add_paircore
    add_paircore(soc)

The firmware then gives PAIRCORE_BASE, from LiteX's mem.h, to the driver as its bus's context.
"""

from pathlib import Path

from litex.gen import LiteXModule
from litex.soc.integration.soc import SoCRegion
from litex.soc.interconnect.axi import AXILiteInterface, AXIStreamInterface
from litex.soc.interconnect.csr_eventmanager import EventManager, EventSourceLevel
from migen import ClockSignal, Instance, ResetSignal, Signal

EXPORT = Path(__file__).resolve().parent
ADDRESS_BITS = 12
_HARDENED = "`define PC_HARDENED"

# The core's inputs and its outputs, on each channel of the bus.
_CHANNELS = {
    "aw": ("valid addr", "ready"),
    "w": ("valid data strb", "ready"),
    "b": ("ready", "valid resp"),
    "ar": ("valid addr", "ready"),
    "r": ("ready", "valid data resp"),
}


class Paircore(LiteXModule):
    """`bus` has the registers, and `ev` the interrupt. The streams may be left unconnected.

    `folder` is an export. With `program_ram`, the firmware must load its image.
    A hardened core also has `alert`, and the stream `entropy` for a true random source.
    """

    def __init__(self, platform, folder=EXPORT, program_ram=False):
        self.bus = AXILiteInterface(data_width=32, address_width=32)
        self.sink = AXIStreamInterface(data_width=32)
        self.source = AXIStreamInterface(data_width=32)
        self.ev = EventManager()
        self.ev.core = EventSourceLevel(name="core", description="See the register irq_enable.")
        self.ev.finalize()

        ports = {}
        for channel, sides in _CHANNELS.items():
            for direction, names in zip("io", sides, strict=True):
                for name in names.split():
                    signal = getattr(getattr(self.bus, channel), name)
                    port = f"{direction}_s_axil_{channel}{name}"
                    ports[port] = signal[:ADDRESS_BITS] if name == "addr" else signal
        for name in ("valid", "data", "last"):
            ports[f"i_s_axis_t{name}"] = getattr(self.sink, name)
            ports[f"o_m_axis_t{name}"] = getattr(self.source, name)
        if Path(folder, "rtl/axi/paircore_axi.sv").read_text("utf-8").startswith(_HARDENED):
            self.entropy, self.alert = AXIStreamInterface(data_width=32), Signal()
            ports["i_entropy_valid_i"], ports["i_entropy_i"] = self.entropy.valid, self.entropy.data
            ports["o_entropy_ready_o"], ports["o_alert_o"] = self.entropy.ready, self.alert
        self.comb += self.source.keep.eq(0b1111)
        self.specials += Instance(
            "paircore_axi",
            p_ProgramRam=int(program_ram),
            p_ProgramFile=str(Path(folder, "program.hex")),
            p_ConstantFile=str(Path(folder, "constants.hex")),
            i_clk_i=ClockSignal(),
            i_rst_ni=~ResetSignal(),
            o_irq_o=self.ev.core.trigger,
            o_s_axis_tready=self.sink.ready,
            i_m_axis_tready=self.source.ready,
            **ports,
        )
        for path in _listed(Path(folder, "axi.f")):
            platform.add_source(str(path))


def add_paircore(soc, name="paircore", origin=None, **choices):
    """Puts a Paircore on the system's bus, and returns it. By default LiteX picks its address."""
    core = Paircore(soc.platform, **choices)
    soc.add_module(name, core)
    soc.bus.add_slave(name, core.bus, SoCRegion(origin, 1 << ADDRESS_BITS, cached=False))
    if soc.irq.enabled:
        soc.irq.add(name, use_loc_if_exists=True)
    return core


def _listed(file_list):
    for line in file_list.read_text(encoding="utf-8").splitlines():
        path = file_list.parent / line.removeprefix("-F ")
        yield from _listed(path) if line.startswith("-F ") else [path]
