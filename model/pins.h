/* The ports of the core, or of the cluster, in one clock cycle. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool reset, start, abort, in_valid, out_ready;
    unsigned entry, options, items;
    uint32_t in_data;
    bool dealt, in_last; /* the cluster's alone */
} pc_inputs;

typedef struct {
    bool busy, done, wiping, in_ready, out_valid;
    unsigned error;
    uint32_t out_data;
} pc_outputs;
