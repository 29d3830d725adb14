// A barrier does not span blocks, so block 0 may add partial sums too soon.
// launch: --grid 3 --block 4 --arg x=iota(12) --arg partial=zeros(3) --arg total=uninit(1)
// expect: {"errors": ["race"], "says": ["later launch"]}
__global__ void sum(const int* x, int* partial, int* total) {
  if (threadIdx.x == 0)
    for (int k = 0; k < 4; ++k) partial[blockIdx.x] += x[blockIdx.x * 4 + k];
  __syncthreads();
  if (blockIdx.x == 0 && threadIdx.x == 0) *total = partial[0] + partial[1] + partial[2];
}
