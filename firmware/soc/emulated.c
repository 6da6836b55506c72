/* QEMU as the host, which counts no cycles. */
#include "firmware.h"

uint32_t host_cycles(void) {
    return 0;
}
