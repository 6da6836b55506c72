// The Verilated core or cluster beside its model, compared on every clock. The host sees the RTL.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

#include "Vsimulated.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

extern "C" {
#include "device.h"
#include "golden.h"
}

namespace {

constexpr int kSliceCoefs = PC_COEFS / PC_BEATS;
constexpr int kSliceBits = 2 * kSliceCoefs * PC_COEF_BITS;
constexpr int kDataWords = (PC_SLOTS * kSliceBits + 31) / 32;

std::unique_ptr<VerilatedContext> context;
std::unique_ptr<Vsimulated> rtl;
golden model;
uint64_t cycle; // of the job
int core;       // whose inner signals the RTL shows
bool of_ports;  // the comparison under way, which in a cluster is of no one core
pc_trace traces[PC_CORES];
unsigned routine_start[PC_PROGRAM_WORDS];
#if VM_TRACE
std::unique_ptr<VerilatedFstC> waves;
#endif

void half_cycle(bool clock) {
    rtl->clk_i = clock;
    rtl->eval();
#if VM_TRACE
    if (waves) waves->dump(context->time());
#endif
    context->timeInc(1);
}

std::string hex(wide value) {
    bool negative = wide_bit(&value, 32 * PC_WIDE_LIMBS - 1);
    if (negative) value = wide_sub(wide_of(0), value);
    std::string digits;
    for (int i = PC_WIDE_LIMBS - 1; i >= 0; i--) {
        char limb[9];
        std::snprintf(limb, sizeof limb, "%08" PRIx32, value.limb[i]);
        digits += limb;
    }
    digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
    return (negative ? "-0x" : "0x") + digits;
}

bool report(const std::string &what, unsigned pc, wide from_rtl, wide from_model) {
    std::string address = traces[core].in_wipe ? "null" : std::to_string(pc);
    std::string whose = PC_CORES > 1 && !of_ports ? "core " + std::to_string(core) + "'s " : "";
    std::printf("\n{\"cycle\": %" PRIu64
                ", \"pc\": %s, \"what\": \"%s\", \"rtl\": \"%s\", \"model\": \"%s\"}\n",
                cycle, address.c_str(), (whose + what).c_str(), hex(from_rtl).c_str(),
                hex(from_model).c_str());
    return false;
}

bool same(const char *what, unsigned pc, uint32_t from_rtl, uint32_t from_model) {
    return from_rtl == from_model || report(what, pc, wide_of(from_rtl), wide_of(from_model));
}

bool same_place(const pc_write &write, unsigned slice) {
    unsigned address = (rtl->write_address_o >> write.slot * PC_ADDRESS_BITS) % PC_REGISTERS;
    return same("write address", write.pc, address, write.address) &&
           same("write slice", write.pc, rtl->write_slice_o, slice);
}

// After the clock edge that ends the write.
bool same_data(const pc_write &write, unsigned slice) {
    uint32_t data[kDataWords]; // the port is an array only if it has over 64 bits
    std::memcpy(data, &rtl->write_data_o, sizeof data);
    for (int n = 0; n < 2 * kSliceCoefs; n++) {
        int lane = n % 2, coef = static_cast<int>(slice) * kSliceCoefs + n / 2;
        int from = static_cast<int>(write.slot) * kSliceBits + n * PC_COEF_BITS;
        wide bits = wide_field(data, kDataWords, from, PC_COEF_BITS);
        wide got = wide_balanced(bits, PC_COEF_BITS), expected = write.value.lane[lane].coef[coef];
        if (std::memcmp(&got, &expected, sizeof got) != 0) {
            return report("r" + std::to_string(write.address) + " lane " + std::to_string(lane) +
                              " coefficient " + std::to_string(coef),
                          write.pc, got, expected);
        }
    }
    return true;
}

void look_at(int chosen) {
    if (chosen == core) return;
    core = chosen;
#if PC_CORES > 1
    rtl->core_i = core;
    rtl->eval();
#endif
}

bool ports_agree(const pc_outputs &got, const pc_outputs &expected) {
    unsigned pc = traces[0].pc;
    of_ports = true;
#if PC_CORES > 1
    if (!same("data left in a link", pc, rtl->leftover_o, 0)) return false;
#endif
    bool succeeded = expected.done && !expected.error;
    return same("entropy ready", pc, got.entropy_ready, expected.entropy_ready) &&
           same("wants entropy", pc, got.wants_entropy, expected.wants_entropy) &&
           same("alert", pc, got.alert, expected.alert) &&
           (!succeeded || same("instructions", pc, got.instructions, expected.instructions)) &&
           same("busy", pc, got.busy, expected.busy) && same("done", pc, got.done, expected.done) &&
           same("wiping", pc, got.wiping, expected.wiping) &&
           same("error", pc, got.error, expected.error) &&
           same("input ready", pc, got.in_ready, expected.in_ready) &&
           same("output valid", pc, got.out_valid, expected.out_valid) &&
           same("output word", pc, got.out_data, expected.out_data);
}

bool core_agrees(int chosen) {
    const pc_trace &trace = traces[chosen];
    unsigned pc = trace.pc;
    of_ports = false;
    look_at(chosen);
    bool agreed = !trace.busy || same("program counter", pc, rtl->pc_o, pc);
    for (int slot = 0; agreed && slot < PC_SLOTS; slot++) {
        const pc_write *write = trace.writes[slot];
        agreed = same("write enable", pc, rtl->write_o >> slot & 1, write != nullptr) &&
                 (!write || same_place(*write, trace.slice));
    }
    return agreed;
}

} // namespace

void device_open(const pc_rom *rom, [[maybe_unused]] const char *waves_path) {
    context = std::make_unique<VerilatedContext>();
    context->threads(1);
    context->randReset(2); // state without a reset starts as noise, the same in every run
    context->randSeed(1);
    context->traceEverOn(VM_TRACE);
    rtl = std::make_unique<Vsimulated>(context.get());
    rtl->rst_ni = 1; // the host's first cycle is a reset, which needs its falling edge
    rtl->clk_i = 1;
    rtl->eval(); // a cluster's cores come into being only here, and the waves must find them
#if VM_TRACE
    if (waves_path) {
        waves = std::make_unique<VerilatedFstC>();
        rtl->trace(waves.get(), 99);
        waves->open(waves_path);
    }
#endif
    for (unsigned pc = 1; pc < PC_PROGRAM_WORDS; pc++) {
        unsigned before = rom->program[pc - 1].opcode;
        bool starts = before == PC_OP_RETURN || before == PC_OP_HALT;
        routine_start[pc] = starts ? pc : routine_start[pc - 1];
    }
    golden_reset(&model, rom);
    half_cycle(true);
}

bool device_clock(pc_outputs *out, unsigned *pc, const pc_inputs *in) {
    rtl->rst_ni = !in->reset;
    rtl->start_i = in->start;
    rtl->entry_i = in->entry;
    rtl->options_i = in->options;
    rtl->items_i = in->items;
    rtl->abort_i = in->abort;
    rtl->in_valid_i = in->in_valid;
    rtl->in_data_i = in->in_data;
    rtl->out_ready_i = in->out_ready;
#if PC_CORES > 1
    rtl->dealt_i = in->dealt;
    rtl->in_last_i = in->in_last;
#else
    rtl->entropy_valid_i = in->entropy_valid;
    rtl->entropy_i = in->entropy;
#endif
    rtl->routine_i = routine_start[rtl->pc_o];
    half_cycle(false);
    out->busy = rtl->busy_o;
    out->done = rtl->done_o;
    out->wiping = rtl->wiping_o;
    out->error = rtl->error_o;
    out->in_ready = rtl->in_ready_o;
    out->out_valid = rtl->out_valid_o;
    out->out_data = rtl->out_data_o;
#if PC_CORES == 1
    out->entropy_ready = rtl->entropy_ready_o;
    out->wants_entropy = rtl->wants_entropy_o;
    out->alert = rtl->alert_o;
    out->instructions = rtl->instructions_o;
#endif

    pc_outputs expected;
    golden_clock(&model, &expected, traces, in);
    *pc = traces[0].pc;
    cycle = in->start ? 0 : cycle + 1;
    bool agreed = ports_agree(*out, expected);
    for (int i = 0; agreed && i < PC_CORES; i++) agreed = core_agrees(i);
    look_at(0); // for the waves
    half_cycle(true);
    for (int i = 0; i < PC_CORES; i++) {
        for (const pc_write *write : traces[i].writes) {
            if (!agreed || !write || write->is_arbitrary) continue;
            look_at(i);
            agreed = same_data(*write, traces[i].slice);
        }
    }
    look_at(0);
    return agreed;
}

void device_close(void) {
    rtl->final();
#if VM_TRACE
    waves.reset(); // closes the file, and needs the context to do so
#endif
    rtl.reset();
    context.reset();
}
