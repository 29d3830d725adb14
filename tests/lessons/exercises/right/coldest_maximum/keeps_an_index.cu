__global__ void warmest(const int* x, int* highs, int n) {
  __shared__ int place[64];
  int t = threadIdx.x;
  place[t] = min(int(blockIdx.x * 64 + t), n - 1);
  __syncthreads();
  for (int s = 32; s > 0; s /= 2) {
    if (t < s && x[place[t + s]] > x[place[t]]) place[t] = place[t + s];
    __syncthreads();
  }
  if (t == 0) highs[blockIdx.x] = x[place[0]];
}
