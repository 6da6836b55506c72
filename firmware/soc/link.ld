INCLUDE regions.ld
ENTRY(_start)

SECTIONS {
    .text : { KEEP(*(.text.start)) *(.text .text.*) } > rom
    .rodata : { *(.rodata .rodata.* .srodata .srodata.* .data.rel.ro .data.rel.ro.* .got .got.*) } > rom
    .data : { *(.data .data.* .sdata .sdata.*) } > sram
    .bss : { *(.bss .bss.* .sbss .sbss.* COMMON) } > sram
    /DISCARD/ : { *(.eh_frame) }
    __stack_top = ORIGIN(sram) + LENGTH(sram);
}

ASSERT(SIZEOF(.data) == 0, "the start-up code copies no data")
