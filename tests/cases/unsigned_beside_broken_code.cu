// What does not compile is left out, for the question of signs too.
// launch: --block 1 --arg x=[2000000000,2000000000]
// expect: {"errors": []}
__device__ int abandoned() { return undeclared; }
__global__ void wrap(int* x) { x[0] = (unsigned)x[0] + (unsigned)x[1]; }
