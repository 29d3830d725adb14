// A minimum by the conditional operator, unrolled by hand.
__device__ int smaller(int a, int b) { return a < b ? a : b; }

__global__ void min_by_choice(const int* x, int* least) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = x[t];
  __syncthreads();
  if (t < 4) cell[t] = smaller(cell[t], cell[t + 4]);
  __syncthreads();
  if (t < 2) cell[t] = smaller(cell[t], cell[t + 2]);
  __syncthreads();
  if (t == 0) *least = smaller(cell[0], cell[1]);
}
