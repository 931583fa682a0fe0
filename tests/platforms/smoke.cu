// The library on the host, in a file that has device code too. The program needs no device.

#include "smoke.cpp"

__global__ void add_one(float* values) { values[threadIdx.x] += 1; }
