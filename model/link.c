#include "link.h"

void pc_link_begin_cycle(pc_link *link) {
    uint64_t held = link->put - link->dropped;
    link->first = held ? link->parcels[link->dropped % link->depth] : (pc_parcel){0};
    link->has_room = held < link->depth;
}

void pc_link_empty(pc_link *link) {
    link->dropped = link->put;
}

void pc_link_drop(pc_link *link) {
    link->dropped++;
}

void pc_link_put(pc_link *link, pc_parcel parcel) {
    link->parcels[link->put++ % link->depth] = parcel;
}

void pc_link_put_word(pc_link *link, uint32_t word) {
    pc_link_put(link, (pc_parcel){.has_word = true, .word = word});
}

void pc_link_put_end(pc_link *link) {
    pc_link_put(link, (pc_parcel){.ends = true});
}
