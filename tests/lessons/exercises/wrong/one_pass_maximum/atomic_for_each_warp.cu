#include <climits>
// highest starts below every element.
__global__ void maximum(const int* x, int* highest, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int t = threadIdx.x;
  int mine = i < n ? x[i] : INT_MIN;
  for (int d = 16; d > 0; d /= 2)
    mine = max(mine, __shfl_down_sync(0xffffffff, mine, d));
  if (t % 32 == 0 && i < n) atomicMax(highest, mine);
}
