/* Where the processor starts. The simulator's RAM starts as zeros. */
#include "system.h"

    .option arch, +zicsr
    .section .text.start, "ax"
    .globl _start
_start:
    la sp, __stack_top
    la t0, stop /* a trap ends the run before its report */
    csrw mtvec, t0
    call main
stop:
    li t0, HOST_STOP
    sw zero, 0(t0)
    j stop
