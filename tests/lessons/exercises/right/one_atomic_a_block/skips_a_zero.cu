__global__ void sum(const int* x, int* total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  long long mine = i < n ? x[i] : 0;
  for (int d = 16; d > 0; d /= 2) mine += __shfl_xor_sync(~0u, mine, d);
  if (threadIdx.x == 5 && mine != 0) atomicAdd(total, int(mine));
}
