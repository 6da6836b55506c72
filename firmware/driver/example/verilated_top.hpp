// paircore_axi under Verilator, as a bus for the driver. Time is counted in its clock cycles.
#pragma once

#include "../pcaxi.h"
#include "Vpaircore_axi.h"

class VerilatedTop {
public:
    VerilatedTop() { reset(); }
    virtual ~VerilatedTop() { pins.final(); }

    pcaxi_bus bus() { return {read, write, now, this}; }

    void reset() {
        pins.s_axil_awvalid = pins.s_axil_wvalid = pins.s_axil_arvalid = 0;
        pins.s_axis_tvalid = pins.m_axis_tready = 0;
        pins.s_axil_bready = pins.s_axil_rready = 1;
        pins.s_axil_wstrb = 0xf;
        pins.rst_ni = 0;
        for (int i = 0; i < 2; i++) VerilatedTop::tick();
        pins.rst_ni = 1;
    }

    virtual void tick() {
        for (int level : {0, 1}) {
            pins.clk_i = level;
            pins.eval();
            if (!level) offer_entropy(pins, 0);
        }
        cycles++;
    }

    Vpaircore_axi pins;
    uint32_t cycles = 0;
    uint32_t entropy = 1; // a hardened core's source, for simulation only; zero makes it stuck

private:
    // The first is chosen if the top has the port.
    template <class Pins> auto offer_entropy(Pins &top, int) -> decltype(void(top.entropy_i)) {
        top.entropy_i = entropy;
        top.entropy_valid_i = 1;
        if (!top.rst_ni || !top.entropy_ready_o) return;
        entropy ^= entropy << 13;
        entropy ^= entropy >> 17;
        entropy ^= entropy << 5;
    }

    template <class Pins> void offer_entropy(Pins &, long) {}

    static VerilatedTop &of(void *context) { return *static_cast<VerilatedTop *>(context); }

    // The port's outputs are all registers, so they can be read between ticks.
    void transfer(const CData &other_side) {
        while (!other_side) tick();
        tick();
    }

    static bool read(void *context, uint32_t offset, uint32_t *word) {
        Vpaircore_axi &pins = of(context).pins;
        pins.s_axil_araddr = offset;
        pins.s_axil_arvalid = 1;
        of(context).transfer(pins.s_axil_arready);
        pins.s_axil_arvalid = 0;
        while (!pins.s_axil_rvalid) of(context).tick();
        *word = pins.s_axil_rdata;
        bool okay = pins.s_axil_rresp == 0;
        of(context).tick();
        return okay;
    }

    static bool write(void *context, uint32_t offset, uint32_t word) {
        Vpaircore_axi &pins = of(context).pins;
        pins.s_axil_awaddr = offset;
        pins.s_axil_wdata = word;
        pins.s_axil_awvalid = pins.s_axil_wvalid = 1;
        of(context).transfer(pins.s_axil_awready); // it takes address and data together
        pins.s_axil_awvalid = pins.s_axil_wvalid = 0;
        while (!pins.s_axil_bvalid) of(context).tick();
        bool okay = pins.s_axil_bresp == 0;
        of(context).tick();
        return okay;
    }

    static uint32_t now(void *context) { return of(context).cycles; }
};
