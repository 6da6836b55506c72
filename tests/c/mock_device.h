/* A device with every job of the protocol library, which does no arithmetic. */
#pragma once

#include "pclib.h"

/* With a `fault`, each job fails so once it has taken that many words. */
typedef struct {
    int fault;
    size_t words;
} mock_failure;

/* `failure` may be null. Every word of a job's output depends on every word of its input. */
void open_device(pclib_device *device, mock_failure *failure);
