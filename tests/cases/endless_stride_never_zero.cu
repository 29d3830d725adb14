// Halving upwards never gets below 1.
// launch: --grid 1 --block 2 --arg y=zeros(2) --step-limit 200
// twin: stride_reaches_zero
// expect: {"errors": ["step-limit"], "says": ["200 iterations"]}
__global__ void rounds(int* y) {
  for (int stride = 4; stride > 0; stride = (stride + 1) / 2) ++y[threadIdx.x];
}
