// A column of a 32-wide tile lies in one bank.
// launch: --grid 1 --block 32 --arg y=uninit(32)
// twin: column_across_banks
// expect: {"errors": [], "others": ["bank-conflict"], "says": ["32 passes"]}
__global__ void column(int* y) {
  __shared__ int tile[32][32];
  tile[threadIdx.x][0] = threadIdx.x;
  __syncthreads();
  y[threadIdx.x] = tile[31 - threadIdx.x][0];
}
