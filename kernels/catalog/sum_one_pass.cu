// One launch gives the whole sum.
using T = NUMBER;  // The launch file defines it.
struct alignas(16) Four { T a, b, c, d; };

__device__ T warp_sum(T mine) {
  for (int stride = 16; stride > 0; stride /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, stride);
  return mine;
}

__global__ void sum_one_pass(const T* x, int n, T* total) {
  __shared__ T of_warp[32];
  const int t = threadIdx.x;
  const int i = 2 * blockIdx.x * blockDim.x + t;
  const int j = i + blockDim.x;
  const Four p = i < n / 4 ? ((const Four*)x)[i] : Four{};
  const Four q = j < n / 4 ? ((const Four*)x)[j] : Four{};
  T mine = p.a + p.b + p.c + p.d + q.a + q.b + q.c + q.d;
  if (i < n % 4) mine += x[n - 1 - i];  // The ragged tail.
  mine = warp_sum(mine);
  if (t % 32 == 0) of_warp[t / 32] = mine;
  __syncthreads();
  if (t >= 32) return;
  mine = warp_sum(t < blockDim.x / 32 ? of_warp[t] : 0);
  if (t == 0) atomicAdd(total, mine);
}
