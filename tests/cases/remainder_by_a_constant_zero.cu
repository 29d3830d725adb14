// The compiler folds this division away.
// launch: --block 2 --arg y=uninit(2)
// expect: {"errors": ["division-by-zero"]}
constexpr int warps = 16 / 32;
__global__ void slots(int* y) { y[threadIdx.x] = threadIdx.x % warps; }
