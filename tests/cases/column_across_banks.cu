// Padding spreads it over all of them.
// launch: --grid 1 --block 32 --arg y=uninit(32)
// expect: {"errors": [], "not": ["bank-conflict"]}
__global__ void column(int* y) {
  __shared__ int tile[32][33];
  tile[threadIdx.x][0] = threadIdx.x;
  __syncthreads();
  y[threadIdx.x] = tile[31 - threadIdx.x][0];
}
