#include <climits>
__global__ void maximum(const int* x, int* highest, int n) {
  __shared__ int best;
  if (threadIdx.x == 0) best = INT_MIN;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int mine = __reduce_max_sync(~0u, i < n ? x[i] : INT_MIN);
  if (threadIdx.x % 32 == 0) atomicMax(&best, mine);
  __syncthreads();
  if (threadIdx.x == 0) atomicMax(highest, best);
}
