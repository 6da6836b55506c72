// The Verilated board, with a USB serial chip's part: standard input goes bit by bit to its UART,
// and what the UART sends goes to standard output.
//
// The arguments are the host's bit time in clocks, then any number of `pin first_cycle cycles`,
// for which the pin rx, tx or button is inverted. Time stands still while the host is silent.
#include <unistd.h>

#include <cstdlib>
#include <deque>
#include <string>
#include <vector>

#include "Vpc_ulx3s.h"

namespace {
struct Noise {
    std::string pin;
    long first, cycles;
};

struct Board {
    Vpc_ulx3s pins;
    std::vector<Noise> noises;
    double bit_time = 0, sending_since = 0;
    long cycle = 0, receiving_since = -1, last_busy = 0;
    std::deque<unsigned char> to_send;
    unsigned received = 0, bits_received = 0;
    bool tx_was = true;

    bool noise_on(const char *pin) const {
        for (const Noise &noise : noises) {
            long into = cycle - noise.first;
            if (into >= 0 && into < noise.cycles && noise.pin == pin) return true;
        }
        return false;
    }

    // A start bit, the byte, and two stop bits.
    bool send() {
        if (!to_send.empty() && cycle - sending_since >= 11 * bit_time) {
            to_send.pop_front();
            sending_since += 11 * bit_time;
        }
        if (to_send.empty() || cycle < sending_since) return true;
        last_busy = cycle;
        return (to_send.front() << 1 | 0x600) >> int((cycle - sending_since) / bit_time) & 1;
    }

    void receive(bool level) {
        if (receiving_since < 0 && tx_was && !level) receiving_since = cycle;
        tx_was = level;
        if (receiving_since < 0) return;
        last_busy = cycle;
        if (cycle - receiving_since < (bits_received + 0.5) * bit_time) return;
        received |= level << bits_received;
        if (++bits_received < 10) return;
        unsigned char byte = received >> 1;
        if (level && write(STDOUT_FILENO, &byte, 1) != 1) std::exit(1);
        receiving_since = -1;
        received = bits_received = 0;
    }

    void tick() {
        pins.rx_i = send() != noise_on("rx");
        pins.button_i = noise_on("button");
        for (int level : {0, 1}) {
            pins.clk_i = level;
            pins.eval();
        }
        if (!pins.wifi_gpio0_o || !pins.wifi_gpio0_v31_o) std::abort(); // the board would reboot
        receive(pins.tx_o != noise_on("tx"));
        cycle++;
    }
};
} // namespace

int main(int argc, char **argv) {
    Verilated::randReset(2); // state without a reset starts as noise
    Board board;
    board.bit_time = std::atof(argv[1]);
    for (int i = 2; i + 2 < argc; i += 3) {
        board.noises.push_back({argv[i], std::atol(argv[i + 1]), std::atol(argv[i + 2])});
    }
    for (;;) {
        while (board.cycle - board.last_busy < 20 * board.bit_time) board.tick();
        unsigned char bytes[4096];
        ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
        if (count <= 0) return 0;
        board.to_send.assign(bytes, bytes + count);
        board.sending_since = board.last_busy = board.cycle;
    }
}
