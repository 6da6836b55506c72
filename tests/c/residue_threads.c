/* Runs the job `entry options items words...` on two threads, dealt if there is an argument. Writes
 * the number of output words and those words, erases its own copies, then writes all its memory. */
#define _GNU_SOURCE
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "host/threads.h"

enum { HEADER = 3, ROOM = 4096 };

int main(int argc, char **argv) {
    static uint32_t in[ROOM], out[ROOM];
    size_t count = (size_t)read(0, in, sizeof in) / sizeof *in;
    paircore_job job = {in[0], in[1], in[2], in + HEADER, count - HEADER, out, ROOM, 0, 0};
    if (!threads_open(2, argc > 1 && *argv[1], ROOM) || threads_run(&job)) return 2;
    uint32_t sent = (uint32_t)job.words_sent;
    if (write(1, &sent, sizeof sent) < 0 || write(1, out, sent * sizeof *out) < 0) return 2;
    explicit_bzero(in, sizeof in);
    explicit_bzero(out, sizeof out);

    FILE *maps = fopen("/proc/self/maps", "r");
    uintptr_t start, end;
    for (char mode[5];
         fscanf(maps, "%" SCNxPTR "-%" SCNxPTR "%4s%*[^\n]", &start, &end, mode) == 3;) {
        if (mode[1] == 'w' && write(1, (void *)start, end - start) < 0) return 2;
    }
    return 0;
}
