/* The ports of the core, or of the cluster, in one clock cycle. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool reset, start, abort, in_valid, out_ready;
    unsigned entry, options, items;
    uint32_t in_data;
    bool dealt, in_last; /* the cluster's alone */
    bool entropy_valid;  /* these two are a hardened core's */
    uint32_t entropy;
} pc_inputs;

typedef struct {
    bool busy, done, wiping, in_ready, out_valid;
    unsigned error;
    uint32_t out_data;
    bool entropy_ready, wants_entropy, alert; /* these four are a hardened core's */
    uint32_t instructions;                    /* once a job has succeeded */
} pc_outputs;
