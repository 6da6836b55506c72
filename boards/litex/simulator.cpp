// Clocks the system of system.py. Its host port reads the words of standard input, and writes to
// standard output.
#include <cstdint>
#include <cstdio>

#include "Vsystem.h"

static uint32_t next_word() {
    uint32_t word = 0;
    return std::fread(&word, sizeof word, 1, stdin) ? word : 0;
}

int main() {
    Verilated::defaultContextp()->threads(1);
    Vsystem system;
    system.given = next_word();
    // The firmware's counter of cycles has 32 bits.
    for (uint32_t cycle = 0; cycle < UINT32_MAX; cycle++) {
        system.sys_clk = 0;
        system.eval();
        bool taken = system.taking;
        if (system.saying) std::fwrite(&system.said, sizeof system.said, 1, stdout);
        if (system.stopping) return 0;
        system.sys_clk = 1;
        system.eval();
        if (taken) system.given = next_word();
    }
    std::fputs("error: the firmware did not stop\n", stderr);
    return 1;
}
