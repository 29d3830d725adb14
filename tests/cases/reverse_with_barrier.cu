// A barrier parts the writes from the reads.
// launch: --grid 1 --block 64 --arg x=iota(64) --arg y=uninit(64)
// expect: {"errors": []}
__global__ void reverse(const int* x, int* y) {
  __shared__ int cell[64];
  cell[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  y[threadIdx.x] = cell[63 - threadIdx.x];
}
