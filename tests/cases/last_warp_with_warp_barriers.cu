// Its cure: read, meet, write, meet.
// launch: --grid 1 --block 64 --arg x=ones(64) --arg total=uninit(1)
// expect: {"errors": [], "buffers": {"total": [64]}}
__global__ void fold(const int* x, int* total) {
  __shared__ int cell[64];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  if (t < 32) {
    for (int gap = 32; gap > 0; gap /= 2) {
      const int sum = cell[t] + cell[t + gap];
      __syncwarp();
      cell[t] = sum;
      __syncwarp();
    }
  }
  if (t == 0) *total = cell[0];
}
