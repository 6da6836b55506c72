/* A link of the cluster. What one end does in a cycle, the other sees in the next. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "pc_config.h"

enum { PC_LINK_DEPTH = 2, PC_INBOX_DEPTH = 8 * PC_INTEGER_WORDS + 2 };

typedef struct {
    bool has_word, ends;
    uint32_t word;
} pc_parcel;

typedef struct {
    unsigned depth;
    uint64_t put, dropped;
    pc_parcel parcels[PC_INBOX_DEPTH];

    /* As the cycle began. */
    pc_parcel first;
    bool has_room;
} pc_link;

void pc_link_begin_cycle(pc_link *link);
void pc_link_empty(pc_link *link);
void pc_link_drop(pc_link *link);
void pc_link_put(pc_link *link, pc_parcel parcel);
void pc_link_put_word(pc_link *link, uint32_t word);
void pc_link_put_end(pc_link *link);
