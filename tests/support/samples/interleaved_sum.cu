// Neighbours first, in a while loop, with each thread's sum carried in a register.
__global__ void interleaved_sum(const int* x, int* total) {
  extern __shared__ int cell[];
  const int t = threadIdx.x;
  int mine = x[t];
  cell[t] = mine;
  int reach = 1;
  while (reach < blockDim.x) {
    __syncthreads();
    if (t % (2 * reach) == 0) {
      mine += cell[t + reach];
      cell[t] = mine;
    }
    reach *= 2;
  }
  if (t == 0) *total = mine;
}
