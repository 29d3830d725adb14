#include <arithmetic.cuh>

#include "steps.hpp"

// shift.cu has a variable and a kernel of these names too.
static __device__ int amount = FACTOR;
static __global__ void step(int* values) { values[threadIdx.x] = times(values[threadIdx.x], amount); }

void scale(int* values) { step<<<1, 4>>>(values); }
