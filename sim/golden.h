/* The golden model that a simulator is built around: one core, or a cluster of PC_CORES. */
#pragma once

#ifndef PC_CORES
#define PC_CORES 1
#endif

#if PC_CORES > 1
#include "cluster.h"
typedef pc_cluster golden;
#define golden_reset(model, rom) pc_cluster_reset(model, rom, PC_CORES)
#define golden_clock pc_cluster_clock
#else
#include "core.h"
typedef pc_core golden;
#define golden_reset pc_core_reset
#define golden_clock pc_core_clock
#endif
