/* In place of mock_device.c: an exported CPU library. */
#include "mock_device.h"
#include "pclib_cpu_bls12_381.h"

void open_device(pclib_device *device, mock_failure *failure) {
    (void)failure;
    pclib_open_cpu_bls12_381(device);
}
