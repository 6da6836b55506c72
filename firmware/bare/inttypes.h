#pragma once

#include <stdint.h>

#define PRIx32 "x"
