// The Verilated AXI top with a DMA engine on each stream, for tests/support/driver_rig.py.
#include <deque>

#include "example/verilated_top.hpp"

namespace {
constexpr uint64_t LAST = uint64_t{1} << 32; // a beat is its word, with TLAST above it

struct Rig : VerilatedTop {
    std::deque<uint64_t> source, sink;
    bool sink_stalls = false;

    void tick() override {
        pins.s_axis_tvalid = !source.empty();
        pins.s_axis_tdata = source.empty() ? 0 : static_cast<uint32_t>(source.front());
        pins.s_axis_tlast = !source.empty() && source.front() >= LAST;
        pins.m_axis_tready = !sink_stalls;
        if (pins.s_axis_tvalid && pins.s_axis_tready) source.pop_front();
        if (pins.m_axis_tvalid && pins.m_axis_tready) {
            sink.push_back(pins.m_axis_tdata + pins.m_axis_tlast * LAST);
        }
        VerilatedTop::tick();
    }
};
} // namespace

extern "C" {
Rig *rig_open(pcaxi_bus *bus, uint32_t first_cycle) {
    Verilated::randReset(2);                 // state without a reset starts as noise
    Verilated::threadContextp()->threads(1); // `make mutation` forks this process
    Rig *rig = new Rig;
    rig->cycles = first_cycle;
    *bus = rig->bus();
    return rig;
}

void rig_close(Rig *rig) {
    delete rig;
}

void rig_reset(Rig *rig) {
    rig->reset();
}

void rig_send(Rig *rig, uint32_t word, bool last) {
    rig->source.push_back(word + last * LAST);
}

void rig_stall_sink(Rig *rig, bool stalls) {
    rig->sink_stalls = stalls;
}

void rig_seed_entropy(Rig *rig, uint32_t seed) {
    rig->entropy = seed;
}

bool rig_receive(Rig *rig, uint64_t *beat) {
    if (rig->sink.empty()) return false;
    *beat = rig->sink.front();
    rig->sink.pop_front();
    return true;
}

bool rig_await_interrupt(Rig *rig, uint32_t cycles) {
    while (!rig->pins.irq_o && cycles-- > 0) rig->tick();
    return rig->pins.irq_o;
}
}
