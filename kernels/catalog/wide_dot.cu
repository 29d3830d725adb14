// Wide loads, many products a thread, and shuffles.
__device__ float warp_sum(float mine) {
  for (int stride = 16; stride > 0; stride /= 2)
    mine += __shfl_down_sync(0xffffffff, mine, stride);
  return mine;
}

__global__ void wide_dot(const float* a, const float* b,
                         int n, float* total) {
  __shared__ float of_warp[32];
  const int t = threadIdx.x;
  const int first = blockIdx.x * blockDim.x + t;
  const int tail = n / 4 * 4 + first;
  float mine = tail < n ? a[tail] * b[tail] : 0;
  for (int i = first; i < n / 4; i += gridDim.x * blockDim.x) {
    const float4 p = ((const float4*)a)[i];
    const float4 q = ((const float4*)b)[i];
    mine += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
  }

  mine = warp_sum(mine);
  if (t % 32 == 0) of_warp[t / 32] = mine;
  __syncthreads();
  if (t >= 32) return;
  mine = warp_sum(t < blockDim.x / 32 ? of_warp[t] : 0);
  if (t == 0) atomicAdd(total, mine);
}
