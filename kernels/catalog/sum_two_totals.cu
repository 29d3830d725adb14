// Two totals take turns, so no launch has to clear one.
using T = NUMBER;  // The launch file defines it.
struct alignas(16) Four { T a, b, c, d; };
__device__ T warp_sum(T mine) {
  for (int stride = 16; stride > 0; stride /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, stride);
  return mine;
}

__global__ void sum_two_totals(const T* x, int n, T* total,
                               T* next_total) {
  __shared__ T of_warp[32];
  const unsigned t = threadIdx.x, width = blockDim.x;
  unsigned at = 16 * width * blockIdx.x;
  if (at + t == 0) *next_total = 0;  // For the next sum.
  T mine = 0;
  for (; at + 16 * width <= n; at += 16 * width * gridDim.x)
    for (int k = 0; k < 4; ++k) {  // Four loads in flight.
      const Four p = ((const Four*)(x + at))[k * width + t];
      mine += p.a + p.b + p.c + p.d;
    }
  for (at += t; at < n; at += width) mine += x[at];  // Tail.
  mine = warp_sum(mine);
  if (t % 32 == 0) of_warp[t / 32] = mine;
  __syncthreads();
  if (t < 32) mine = warp_sum(t < width / 32 ? of_warp[t] : 0);
  if (t == 0) atomicAdd(total, mine);
}
