/* The golden model of the cluster: cores and the links between them, one clock per call.
 *
 * It is written against docs/cluster.md, not the RTL. */
#pragma once

#include "core.h"
#include "link.h"

enum { PC_MOST_CORES = 8 };

typedef struct {
    pc_core core;
    pc_link inbox, outbox;
    unsigned awaited; /* 0 for the host, or else how far up the child is that fills the inbox */
    bool started, halted;
    unsigned fault; /* found in the last cycle */
} pc_node;

typedef struct {
    unsigned cores;
    pc_node nodes[PC_MOST_CORES];
    pc_link from_host;

    pc_inputs job;
    bool busy, done;
    unsigned error;
    unsigned packets, received, delivered, sent;
} pc_cluster;

/* `cores` is 2, 4 or 8. The ROM must outlive the cluster. */
void pc_cluster_reset(pc_cluster *cluster, const pc_rom *rom, unsigned cores);

/* As pc_core_clock, with a trace for each core. `wiping` is set until every core is at rest. */
void pc_cluster_clock(pc_cluster *cluster, pc_outputs *out, pc_trace *traces, const pc_inputs *in);
