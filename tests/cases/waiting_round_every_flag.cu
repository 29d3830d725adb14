// Each block waits for all the others by reading their flags in turn.
// launch: --grid 12 --block 1 --arg flag=zeros(12) --arg seen=uninit(12) --step-limit 4000
// expect: {"errors": [], "buffers": {"seen": [12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12, 12]}}
__global__ void meet(int* flag, int* seen) {
  atomicExch(&flag[blockIdx.x], 1);
  int arrived = 0;
  while (arrived < gridDim.x) {
    arrived = 0;
    for (int b = 0; b < gridDim.x; ++b) arrived += atomicAdd(&flag[b], 0);
  }
  seen[blockIdx.x] = arrived;
}
