// Counts the pairs of n points in the unit square by their distance, in 48 shells.
//> all: --arg n=4096 --arg x=fractions(4096,1) --arg y=fractions(4096,2) --arg out=zeros(48)
//> global_atomics: --grid 32 --block 128
//> local_counts: --grid 32 --block 128
//> pair_each: --grid 256,256 --block 16,16
//> shared_counts: --grid 4096 --block 128
__device__ int shell(const float* x, const float* y, int i, int j) {
  const float dx = x[i] - x[j], dy = y[i] - y[j];
  return min(int(32.0f * sqrtf(fmaf(dx, dx, dy * dy))), 47);
}

__global__ void global_atomics(const float* x, const float* y, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = i + 1; j < n; j++) atomicAdd(&out[shell(x, y, i, j)], 1);
}

__global__ void local_counts(const float* x, const float* y, int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int counts[48] = {};
  for (int j = i + 1; j < n; j++) counts[shell(x, y, i, j)]++;
  for (int k = 0; k < 48; k++) atomicAdd(&out[k], counts[k]);
}

__global__ void pair_each(const float* x, const float* y, int* out, int n) {
  const int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < j && j < n) atomicAdd(&out[shell(x, y, i, j)], 1);
}

__global__ void shared_counts(const float* x, const float* y, int* out, int n) {
  __shared__ int counts[48];
  const int i = blockIdx.x, t = threadIdx.x;
  if (t < 48) counts[t] = 0;
  __syncthreads();
  for (int j = i + 1 + t; j < n; j += blockDim.x) atomicAdd(&counts[shell(x, y, i, j)], 1);
  __syncthreads();
  if (t < 48) atomicAdd(&out[t], counts[t]);
}
