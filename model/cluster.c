#include "cluster.h"

#include <string.h>

static pc_node *in_turn(pc_cluster *c, unsigned packet) {
    return &c->nodes[c->job.dealt ? packet % c->cores : 0];
}

static void receive(pc_cluster *c, pc_outputs *out, const pc_inputs *in) {
    out->in_ready = c->received < c->packets && c->from_host.has_room;
    if (!out->in_ready || !in->in_valid) return;
    pc_link_put(&c->from_host, (pc_parcel){true, in->in_last, in->in_data});
    c->received += in->in_last;
}

static void send(pc_cluster *c, pc_outputs *out, const pc_inputs *in) {
    pc_link *outbox = &in_turn(c, c->sent)->outbox;
    out->out_valid = outbox->first.has_word;
    out->out_data = outbox->first.word;
    if (outbox->first.ends || (out->out_valid && in->out_ready)) pc_link_drop(outbox);
    c->sent += outbox->first.ends;
}

/* The host's word goes to all whom it is for at once, or to none. */
static void deliver(pc_cluster *c, const bool *listening) {
    pc_parcel parcel = c->from_host.first;
    if (!parcel.has_word) return;
    pc_node *first = in_turn(c, c->delivered), *end = first + (c->job.dealt ? 1 : c->cores);
    for (pc_node *node = first; node < end; node++) {
        if (!listening[node - c->nodes]) return;
    }
    for (pc_node *node = first; node < end; node++) {
        pc_link_put_word(&node->inbox, parcel.word);
        if (parcel.ends) node->awaited = c->job.dealt ? c->cores : 1;
    }
    pc_link_drop(&c->from_host);
    c->delivered += parcel.ends;
}

/* A child that the tree lacks takes a cycle, like one that has sent nothing. */
static void hear_child(pc_cluster *c, unsigned index) {
    pc_node *node = &c->nodes[index];
    if (node->awaited == c->cores) {
        pc_link_put_end(&node->inbox);
        node->awaited = 0;
    } else if (index % (2 * node->awaited) != 0) {
        node->awaited *= 2;
    } else {
        pc_link *outbox = &node[node->awaited].outbox;
        if (outbox->first.has_word) pc_link_put_word(&node->inbox, outbox->first.word);
        if (outbox->first.has_word || outbox->first.ends) pc_link_drop(outbox);
        if (outbox->first.ends) node->awaited *= 2;
    }
}

static void fill_inboxes(pc_cluster *c) {
    bool listening[PC_MOST_CORES];
    for (unsigned i = 0; i < c->cores; i++) {
        pc_node *node = &c->nodes[i];
        listening[i] = node->inbox.has_room && !node->awaited;
        if (node->inbox.has_room && node->awaited) hear_child(c, i);
    }
    deliver(c, listening);
}

/* Moves the words that the core has taken and sent, and returns its fault. */
static unsigned serve(pc_node *node, const pc_outputs *core, bool unheard) {
    pc_parcel next = node->inbox.first;
    if (core->in_ready && next.has_word) pc_link_drop(&node->inbox);
    if (core->out_valid && node->outbox.has_room) pc_link_put_word(&node->outbox, core->out_data);

    if (node->halted && next.has_word) return PC_FAULT_ABORTED;
    if (core->in_ready && next.ends) return PC_FAULT_ABORTED;
    if (unheard && core->out_valid && !node->outbox.has_room && !node->inbox.has_room) {
        return PC_FAULT_ABORTED;
    }
    if (node->started && core->done) {
        node->halted = true;
        return core->error;
    }
    if (node->halted && next.ends && node->outbox.has_room) {
        pc_link_drop(&node->inbox);
        pc_link_put_end(&node->outbox);
        node->started = node->halted = false;
    }
    return PC_FAULT_NONE;
}

/* Returns whether the core is at rest. */
static bool clock_node(pc_cluster *c, unsigned index, pc_trace *trace, bool reset) {
    pc_node *node = &c->nodes[index];
    pc_parcel next = node->inbox.first;
    pc_inputs pins = {
        .reset = reset,
        .start = !node->started && next.has_word,
        .abort = !c->busy,
        .entry = (c->job.entry + (c->job.dealt ? 0 : index)) % (1 << PC_ENTRY_BITS),
        .options = c->job.options,
        .items = c->job.dealt ? 1 : c->job.items,
        .in_valid = next.has_word,
        .in_data = next.word,
        .out_ready = node->outbox.has_room,
    };
    pc_outputs core;
    pc_core_clock(&node->core, &core, trace, &pins);
    if (!core.busy) trace->pc = pc_entry_address(pins.entry); /* where its waiting is counted */
    bool unheard = index > 0 && !c->job.dealt && c->from_host.first.has_word;
    if (c->busy) node->fault = serve(node, &core, unheard);
    node->started |= pins.start;
    return !core.busy && !core.wiping;
}

static void forget_job(pc_cluster *c) {
    c->received = c->delivered = c->sent = 0;
    pc_link_empty(&c->from_host);
    for (pc_node *node = c->nodes; node < c->nodes + c->cores; node++) {
        pc_link_empty(&node->inbox);
        pc_link_empty(&node->outbox);
        node->awaited = 0;
        node->started = node->halted = false;
        node->fault = PC_FAULT_NONE;
    }
}

void pc_cluster_reset(pc_cluster *c, const pc_rom *rom, unsigned cores) {
    memset(c, 0, sizeof *c);
    c->cores = cores;
    c->from_host.depth = PC_LINK_DEPTH;
    for (pc_node *node = c->nodes; node < c->nodes + cores; node++) {
        pc_core_reset(&node->core, rom);
        node->inbox.depth = PC_INBOX_DEPTH;
        node->outbox.depth = PC_LINK_DEPTH;
    }
}

void pc_cluster_clock(pc_cluster *c, pc_outputs *out, pc_trace *traces, const pc_inputs *in) {
    if (in->reset) pc_cluster_reset(c, c->nodes->core.rom, c->cores);
    if (!c->busy) forget_job(c);
    *out = (pc_outputs){.busy = c->busy, .done = c->done, .error = c->error};

    unsigned fault = in->abort ? PC_FAULT_ABORTED : PC_FAULT_NONE;
    pc_link_begin_cycle(&c->from_host);
    for (pc_node *node = c->nodes; node < c->nodes + c->cores; node++) {
        pc_link_begin_cycle(&node->inbox);
        pc_link_begin_cycle(&node->outbox);
        if (!fault) fault = node->fault;
    }
    c->done = c->busy && (fault || c->sent == c->packets);

    if (c->busy) {
        receive(c, out, in);
        fill_inboxes(c);
        send(c, out, in);
    }
    for (unsigned i = 0; i < c->cores; i++) out->wiping |= !clock_node(c, i, &traces[i], in->reset);

    if (c->done) {
        c->busy = false;
        c->error = fault;
    } else if (!c->busy && in->start && !in->reset) {
        c->busy = true;
        c->error = PC_FAULT_NONE;
        c->job = *in;
        c->packets = in->dealt ? in->items : 1;
    }
}
