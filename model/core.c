#include "core.h"

#include <string.h>

/* An opcode's row of the machine description. */
typedef struct {
    unsigned units; /* the bit of its unit, or none if it is illegal */
    unsigned rounds, reads;
    bool has_terms, writes, waits_for_io;
} dispatch;

static const dispatch DISPATCH[1 << PC_OPCODE_BITS] = PC_DISPATCH;
static const unsigned LATENCY[PC_WRITERS] = PC_UNIT_LATENCY,
                      INTERVAL[PC_WRITERS] = PC_UNIT_INTERVAL, LEAD[PC_WRITERS] = PC_UNIT_LEAD;

enum { IS_WIDE = PC_SLOTS > 1, LAST = PC_SLOTS - 1, ADDERS = IS_WIDE ? LAST : 1 };

/* A wipe's bundles: some for the registers, then three more. A hardened core has them all twice. */
enum { ZEROING = (PC_REGISTERS + ADDERS - 1) / ADDERS, SCRAMBLING = PC_HARDENED * (ZEROING + 3) };

/* PC_UNITS if there is none. */
static unsigned unit_of(const pc_instruction *i) {
    unsigned unit = 0;
    while (unit < PC_UNITS && DISPATCH[i->opcode].units != 1u << unit) unit++;
    return unit;
}

static bool is_legal(const pc_instruction *i) {
    if (i->opcode == PC_OP_CALL) return i->mode <= PC_REPEAT_FLAG;
    if (i->opcode == PC_OP_HORNER) return i->count < PC_COEFS;
    return DISPATCH[i->opcode].units != 0;
}

/* Every slot of a wide core but the last has an adder, and nothing else. */
static bool is_legal_bundle(const pc_instruction *bundle) {
    for (int slot = 0; slot < PC_SLOTS; slot++) {
        const pc_instruction *i = &bundle[slot];
        bool fits = i->opcode == PC_OP_NOP || (unit_of(i) == PC_UNIT_ADDER) == (slot < LAST);
        if (!is_legal(i) || (IS_WIDE && !fits)) return false;
    }
    return true;
}

static unsigned operand_count(const pc_instruction *i) {
    const dispatch *row = &DISPATCH[i->opcode];
    bool spares_b = row->has_terms ? !i->term[1] : i->mode & PC_MODE_SAME;
    return row->reads == 2 && spares_b ? 1 : row->reads;
}

static bool writes(const pc_instruction *i) {
    const dispatch *row = &DISPATCH[i->opcode];
    return row->writes && !(row->has_terms && i->mode & PC_MODE_HOLD);
}

static bool is_limb(pc_operand operand) {
    return operand.bank >= PC_BANK_CONSTANT && operand.bank % 2 == PC_BANK_LIMB % 2;
}

/* Each bank takes one write in a step. */
static pc_write *booking(pc_core *core, uint64_t step, unsigned address) {
    return &core->calendar[step % PC_HORIZON][address % PC_BANKS];
}

/* The step in which a writer could start another round, after taking this instruction. */
static uint64_t free_step(const pc_core *core, unsigned unit, const pc_instruction *i) {
    uint64_t start = core->unit_free[unit] > core->step ? core->unit_free[unit] : core->step;
    return start + DISPATCH[i->opcode].rounds * INTERVAL[unit];
}

static uint64_t write_step(const pc_core *core, unsigned unit, const pc_instruction *i) {
    return free_step(core, unit, i) - INTERVAL[unit] + LATENCY[unit];
}

static bool is_settled(const pc_core *core, pc_operand operand) {
    return core->readable[operand.offset] <= core->step;
}

/* The newest result is forwarded, from the step in which it is written. A wide core forwards
 * every result, in that step and the next. */
static bool is_in_ram(pc_core *core, pc_operand operand) {
    const pc_write *write = booking(core, core->step, operand.offset);
    uint64_t written = core->readable[operand.offset];
    if (operand.bank != PC_BANK_ABSOLUTE) return false;
    if (IS_WIDE) return written == 0 || written + 2 <= core->step;
    return operand.offset != (write->valid ? write->address : core->newest);
}

/* The words that a wide core reads in one step. Constants and limbs are in one more bank. */
typedef struct {
    unsigned taken[PC_BANKS + 1], words[PC_BANKS + 1][PC_READ_PORTS];
} read_ports;

static bool finds_ports(pc_core *core, const pc_instruction *i, read_ports *ports) {
    for (unsigned n = 0; n < operand_count(i); n++) {
        pc_operand source = i->source[n];
        bool is_register = source.bank == PC_BANK_ABSOLUTE;
        if (is_register && !is_in_ram(core, source)) continue;
        unsigned bank = is_register ? source.offset % PC_BANKS : PC_BANKS;
        unsigned word = 2 * source.offset + is_limb(source), port = 0;
        while (port < ports->taken[bank] && ports->words[bank][port] != word) port++;
        if (port == PC_READ_PORTS) return false;
        ports->words[bank][port] = word;
        ports->taken[bank] += port == ports->taken[bank];
    }
    return true;
}

static bool is_drained(const pc_core *core) {
    for (int n = 0; n < PC_HORIZON * PC_BANKS; n++) {
        if (core->calendar[n / PC_BANKS][n % PC_BANKS].valid) return false;
    }
    return true;
}

/* Whether the instruction may read its operands up to `upto` in this step. */
static bool may_go(pc_core *core, const pc_instruction *i, unsigned upto) {
    unsigned unit = unit_of(i);
    bool needs_io = DISPATCH[i->opcode].waits_for_io;
    bool must_store = core->unstored && booking(core, core->step, 0)->valid;
    for (unsigned n = core->operands_read; n < upto; n++) {
        pc_operand source = i->source[n];
        bool meets_store = PC_SHARED_PORT || source.offset == core->newest;
        if (must_store && meets_store && is_in_ram(core, source)) return false;
        if (source.bank == PC_BANK_ABSOLUTE && !is_settled(core, source)) return false;
        needs_io |= is_limb(source);
    }
    if (needs_io && !core->io_was_free) return false;
    if (i->opcode == PC_OP_HALT && !is_drained(core)) return false;
    if (unit >= PC_WRITERS) return true;
    if (core->unit_free[unit] > core->step + LEAD[unit]) return false;
    if (!writes(i) || upto < operand_count(i)) return true;
    return is_settled(core, i->dst) &&
           !booking(core, write_step(core, unit, i), i->dst.offset)->valid;
}

static bool is_scrambling(const pc_core *core) {
    return core->phase == PC_WIPE && core->wiped <= SCRAMBLING;
}

static pc_word fetch(const pc_core *core, pc_operand operand) {
    if (operand.bank == PC_BANK_ABSOLUTE) return core->registers[operand.offset];
    if (is_scrambling(core)) return pc_noise(&core->entropy);
    if (is_limb(operand)) return pc_io_limb(&core->io, operand.offset);
    return core->rom->constants[operand.offset % PC_CONSTANT_WORDS];
}

static pc_word sum(pc_core *core, const pc_instruction *i) {
    pc_word *accumulator = &core->accumulators[core->slot];
    if (!(i->mode & PC_MODE_CHAIN)) memset(accumulator, 0, sizeof *accumulator);
    for (unsigned n = 0; n < operand_count(i); n++) {
        bool chosen = i->opcode == PC_OP_ADD || n == (core->io.flag ? 0 : 1);
        if (chosen) pc_accumulate(accumulator, &core->operands[n], i->term[n]);
    }
    return *accumulator;
}

/* What a writer computes. It goes by the opcode, so that it does not rest on the table. */
static pc_word loose_result(pc_core *core, const pc_instruction *i) {
    const pc_word *a = core->operands, *b = &core->operands[operand_count(i) - 1];
    switch (i->opcode) {
    case PC_OP_ADD:
    case PC_OP_SELECT:
        return sum(core, i);
    default:
        return pc_word_product(i->opcode, i->mode, a, b);
    }
}

static void execute(pc_core *core, const pc_instruction *i) {
    unsigned unit = unit_of(i);
    if (unit == PC_UNIT_IO) pc_io_begin(&core->io, i->opcode, i->mode, i->count, core->operands);
    if (unit >= PC_WRITERS) return;
    pc_word loose = loose_result(core, i);
    if (writes(i)) {
        uint64_t when = write_step(core, unit, i);
        bool is_arbitrary = is_scrambling(core) && !core->entropy.was_seeded;
        *booking(core, when, i->dst.offset) =
            (pc_write){true,       i->dst.offset,        core->pc + core->slot,
                       core->slot, pc_normalise(&loose), is_arbitrary};
        core->readable[i->dst.offset] = when;
    }
    if (!IS_WIDE) core->unit_free[unit] = free_step(core, unit, i); /* or it is never busy */
}

static void end_job(pc_core *core, unsigned error) {
    core->busy = false;
    core->done = true;
    core->error = error;
    if (core->phase == PC_RUN) core->phase = PC_FLUSH;
}

/* Noise or zeros for every register, the multiplier and the IO buffer, in that order. */
static pc_instruction wipe_instruction(unsigned n, unsigned slot) {
    static const pc_instruction tail[] = {{.opcode = PC_OP_MUL},
                                          {.opcode = PC_OP_HORNER, .count = PC_COEFS - 1},
                                          {.opcode = PC_OP_TEST},
                                          {.opcode = PC_OP_HALT}};
    pc_instruction i = {.opcode = PC_OP_NOP};
    bool zeroes = n + 1 > SCRAMBLING;
    if (zeroes) n -= SCRAMBLING;
    if (n >= ZEROING && slot == LAST) i = tail[n - ZEROING];
    if (n < ZEROING && slot < ADDERS) {
        i = (pc_instruction){.opcode = PC_OP_ADD, .source = {{PC_BANK_LIMB, PC_LIMBS}}};
        i.term[0] = !zeroes;
    }
    i.dst.offset = ((n < ZEROING ? n : ZEROING) * ADDERS + slot) % PC_REGISTERS;
    return i;
}

static void move_on(pc_core *core, const pc_instruction *i) {
    core->slot = (core->slot + 1) % PC_SLOTS;
    core->issuing = core->slot != 0;
    if (core->phase == PC_WIPE) {
        if (i->opcode == PC_OP_HALT) core->phase = PC_IDLE;
        return;
    }
    if (i->opcode == PC_OP_HALT) end_job(core, PC_FAULT_NONE);
    core->instructions += PC_HARDENED && i->opcode != PC_OP_HALT;
    if (i->opcode == PC_OP_REQUIRE &&
        pc_io_is_zero(&core->io) == (bool)(i->mode & PC_MODE_NONZERO)) {
        unsigned fault = i->count % (1 << PC_ERROR_BITS);
        end_job(core, fault == PC_FAULT_NONE ? PC_FAULT_REFUSED : fault);
    }
}

/* Returns whether it has read the RAM. */
static bool issue(pc_core *core, const pc_instruction *i) {
    unsigned count = operand_count(i), upto = core->operands_read + PC_READ_PORTS;
    bool reads_ram = false;
    if (upto > count) upto = count;
    if (!may_go(core, i, upto)) return false;
    for (unsigned n = core->operands_read; n < upto; n++) {
        core->operands[n] = fetch(core, i->source[n]);
        reads_ram |= is_in_ram(core, i->source[n]);
    }
    core->operands_read = upto < count ? upto : 0;
    if (upto == count) {
        execute(core, i);
        move_on(core, i);
    }
    return reads_ram;
}

static void issue_alone(pc_core *core) {
    const pc_write *write = booking(core, core->step, 0);
    bool reads_ram = core->issuing && issue(core, core->bundle);
    core->unstored = write->valid || (core->unstored && reads_ram && PC_SHARED_PORT);
    if (write->valid) core->newest = write->address;
}

/* One slot after another, up to the first that must wait. */
static void issue_together(pc_core *core) {
    read_ports ports = {{0}, {{0}}};
    for (unsigned slot = core->slot; core->issuing && core->slot == slot; slot++) {
        if (finds_ports(core, &core->bundle[slot], &ports)) issue(core, &core->bundle[slot]);
    }
}

static void end_step(pc_core *core) {
    pc_write *due = booking(core, core->step, 0);
    for (int bank = 0; bank < PC_BANKS; bank++) {
        if (due[bank].valid) core->registers[due[bank].address] = due[bank].value;
    }
    (IS_WIDE ? issue_together : issue_alone)(core);
    for (int bank = 0; bank < PC_BANKS; bank++) due[bank].valid = false;
    core->io_was_free = core->io.cycles_left == 0;
    core->beat = 0;
    core->step++;
}

/* Gives the issue logic its next bundle, if it has room as a step begins. */
static void supply(pc_core *core, const bool *flag) {
    bool ready = !core->issuing && core->beat == 0;
    if (ready) core->pc = core->sequencer.pc;
    if (core->phase == PC_RUN) {
        core->issuing |= pc_sequencer_clock(&core->sequencer, core->bundle, core->rom, ready, flag);
    } else if (core->phase == PC_WIPE && ready) {
        for (unsigned slot = 0; slot < PC_SLOTS; slot++)
            core->bundle[slot] = wipe_instruction(core->wiped, slot);
        core->wiped++;
        core->issuing = true;
    }
}

static void begin_phase(pc_core *core, pc_phase phase) {
    core->phase = phase;
    core->io_was_free = true;
    core->issuing = core->unstored = false;
    core->step = 0;
    core->beat = core->slot = core->operands_read = core->wiped = 0;
    core->io.cycles_left = 0;
    memset(core->unit_free, 0, sizeof core->unit_free);
    memset(core->readable, 0, sizeof core->readable);
    for (int n = 0; n < PC_HORIZON * PC_BANKS; n++)
        core->calendar[n / PC_BANKS][n % PC_BANKS].valid = false;
}

/* One cycle of a job or of the wipe. */
static void work(pc_core *core, pc_outputs *out, pc_trace *trace, const pc_inputs *in) {
    bool running = core->phase == PC_RUN;
    bool flag = core->io.flag, flag_settled = !core->issuing && core->io_was_free;
    const pc_instruction *i = core->issuing ? &core->bundle[LAST] : NULL;
    for (unsigned bank = 0; bank < PC_BANKS; bank++) {
        const pc_write *write = booking(core, core->step, bank);
        if (write->valid) trace->writes[write->slot] = write;
    }
    bool in_range = pc_io_clock(&core->io, out, in);

    if (running && in->abort) {
        end_job(core, PC_FAULT_ABORTED);
    } else if (!in_range) {
        end_job(core, PC_FAULT_OUT_OF_RANGE);
    } else if (i && !is_legal_bundle(core->bundle)) {
        end_job(core, PC_FAULT_ILLEGAL_INSTRUCTION);
    } else if (i && (i->opcode == PC_OP_CALL || i->opcode == PC_OP_RETURN)) {
        end_job(core, PC_FAULT_CALL_STACK); /* or the sequencer would have run it */
    } else {
        if (++core->beat == PC_BEATS) end_step(core);
        supply(core, flag_settled ? &flag : NULL);
    }
}

/* Returns the inputs as the rest of a hardened core sees them. No bit of a model ever flips, so
 * only a program's own check can raise the alert. */
static pc_inputs guarded(pc_core *core, pc_outputs *out, pc_inputs in) {
    out->wants_entropy = core->phase == PC_RUN && pc_io_wants_entropy(&core->io);
    out->instructions = core->instructions;
    out->alert = core->alert;
    if (core->alert) out->error = PC_FAULT_ALERT;
    in.abort |= core->alert;
    in.entropy_valid = pc_entropy_clock(&core->entropy, out, &in);
    core->alert |= core->error == PC_FAULT_ALERT;
    return in;
}

void pc_core_reset(pc_core *core, const pc_rom *rom) {
    memset(core, 0, sizeof *core);
    core->rom = rom;
    core->phase = PC_FLUSH;
}

void pc_core_clock(pc_core *core, pc_outputs *out, pc_trace *trace, const pc_inputs *in) {
    if (in->reset) {
        pc_entropy kept = core->entropy;
        pc_core_reset(core, core->rom);
        core->entropy = kept;
    }
    pc_phase phase = core->phase;
    *out = (pc_outputs){
        .busy = core->busy, .done = core->done, .wiping = phase >= PC_FLUSH, .error = core->error};
    *trace = (pc_trace){.busy = core->busy,
                        .in_wipe = phase == PC_WIPE,
                        .pc = phase == PC_RUN && core->issuing ? core->pc : core->sequencer.pc,
                        .slice = PC_BEATS - 1 - core->beat};
    const pc_inputs seen = PC_HARDENED ? guarded(core, out, *in) : *in;
    in = &seen;
    if (in->reset) return;

    core->done = false;
    if (!core->busy && in->start) {
        core->busy = true;
        core->error = PC_FAULT_NONE;
        core->instructions = 0;
        pc_sequencer_start(&core->sequencer, in);
    } else if (core->busy && in->abort && phase != PC_RUN) {
        end_job(core, PC_FAULT_ABORTED); /* while it waited for the wipe */
    }

    if (phase == PC_RUN || phase == PC_WIPE) {
        work(core, out, trace, in);
    } else if (phase == PC_FLUSH || core->busy) {
        begin_phase(core, phase == PC_FLUSH ? PC_WIPE : PC_RUN);
    }
}
