#include "sequencer.h"

unsigned pc_entry_address(unsigned entry) {
    unsigned address = entry * PC_ENTRY_STRIDE;
    return address < PC_PROGRAM_WORDS ? address : PC_PROGRAM_WORDS - 1;
}

void pc_sequencer_start(pc_sequencer *s, const pc_inputs *job) {
    *s = (pc_sequencer){
        .pc = pc_entry_address(job->entry), .options = job->options, .remaining = job->items};
    if (job->options >> PC_VALIDATE_BIT & 1) s->options &= ~(1u << PC_NO_VALIDATE_BIT);
}

unsigned pc_address(const pc_sequencer *s, pc_operand operand) {
    unsigned bank = operand.bank % PC_BANK_CONSTANT;
    unsigned base =
        bank == PC_BANK_ABSOLUTE ? 0 : s->stack[s->depth].pointer[bank - PC_BANK_POINTER0];
    return (base + operand.offset) % PC_REGISTERS;
}

/* 0 for anything but a call that enters its routine. */
static unsigned runs(const pc_sequencer *s, const pc_instruction *call, bool flag) {
    if (call->opcode != PC_OP_CALL) return 0;
    unsigned option = s->options >> call->count % PC_OPTION_BITS & 1;
    switch (call->mode) {
    case PC_REPEAT_EACH:
        return s->chunk > call->count ? s->chunk - call->count : 0;
    case PC_REPEAT_WHILE:
        return s->remaining > 0;
    case PC_REPEAT_IF:
        return option;
    case PC_REPEAT_UNLESS:
        return !option;
    case PC_REPEAT_FLAG:
        return flag == (call->count & 1);
    default:
        return call->count;
    }
}

bool pc_breaks_stack(const pc_sequencer *s, const pc_instruction *instruction) {
    if (instruction->opcode == PC_OP_RETURN) return s->depth == 0;
    return s->depth == PC_CALL_DEPTH && (runs(s, instruction, false) || runs(s, instruction, true));
}

void pc_advance(pc_sequencer *s, const pc_instruction *instruction, bool flag) {
    pc_frame *frame = &s->stack[s->depth];
    unsigned times = runs(s, instruction, flag);
    s->pc = (s->pc + 1) % PC_PROGRAM_WORDS;
    if (times > 0) {
        frame[1] =
            (pc_frame){s->pc,
                       instruction->mode,
                       times,
                       {pc_address(s, instruction->dst), pc_address(s, instruction->source[0]),
                        pc_address(s, instruction->source[1])}};
        s->depth++;
        s->pc = instruction->target;
    } else if (instruction->opcode == PC_OP_RETURN) {
        bool again = frame->repeat == PC_REPEAT_WHILE ? s->remaining > 0 : --frame->runs_left > 0;
        if (frame->repeat == PC_REPEAT_EACH) frame->pointer[0] += instruction->count;
        s->pc = again ? instruction->target : frame->return_to;
        s->depth -= !again;
    } else if (instruction->opcode == PC_OP_TAKE && instruction->mode & PC_MODE_FIXED) {
        s->chunk = instruction->count;
    } else if (instruction->opcode == PC_OP_TAKE) {
        s->chunk = s->remaining < instruction->count ? s->remaining : instruction->count;
        s->remaining -= s->chunk;
    }
}
