/* The choice, at run time, between x86-64 assembly and its twin in C. */
#pragma once

#if PC_ADX
#include <cpuid.h>

enum { PC_ADX_UNKNOWN, PC_ADX_ABSENT, PC_ADX_PRESENT };

/* Remembered, since a virtual machine takes tens of microseconds to answer CPUID. */
extern int pc_adx;

static inline int pc_has_adx(void) {
    return __atomic_load_n(&pc_adx, __ATOMIC_RELAXED) == PC_ADX_PRESENT;
}

static inline void pc_look_for_adx(void) {
    if (__atomic_load_n(&pc_adx, __ATOMIC_RELAXED) != PC_ADX_UNKNOWN) return;
    unsigned a, features = 0, c, d;
    __get_cpuid_count(7, 0, &a, &features, &c, &d);
    int present = (features & bit_BMI2) && (features & bit_ADX);
    __atomic_store_n(&pc_adx, present ? PC_ADX_PRESENT : PC_ADX_ABSENT, __ATOMIC_RELAXED);
}

#define pc_runs_assembly pc_has_adx
#else
#define pc_runs_assembly() 1
static inline void pc_look_for_adx(void) {}
#endif
