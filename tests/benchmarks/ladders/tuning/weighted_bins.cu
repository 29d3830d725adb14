// The total weight that falls into each of 100 bins.
//> all: --arg n=5000000 --arg bin=between(5000000,0,99) --arg weight=fractions(5000000) --arg out=zeros(100)
//> global_atomics: --grid 9766 --block 512
//> shared_atomics: --grid 528 --block 512
//> private_bins: --grid 264 --block 128
//> thread_a_bin: --grid 1000 --block 100
#define BINS 100

__global__ void global_atomics(const int* bin, const float* weight, float* out, int n) {
  const int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i < n) atomicAdd(&out[bin[i]], weight[i]);
}

__global__ void shared_atomics(const int* bin, const float* weight, float* out, int n) {
  __shared__ float totals[BINS];
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) totals[b] = 0.0f;
  __syncthreads();
  for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&totals[bin[i]], weight[i]);
  __syncthreads();
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) atomicAdd(&out[b], totals[b]);
}

__global__ void private_bins(const int* bin, const float* weight, float* out, int n) {
  float totals[BINS] = {};
  for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x)
    totals[bin[i]] += weight[i];
  for (int b = 0; b < BINS; b++) {
    float total = totals[b];
    for (int d = 16; d > 0; d /= 2) total += __shfl_down_sync(0xffffffff, total, d);
    if (threadIdx.x % 32 == 0) atomicAdd(&out[b], total);
  }
}

__global__ void thread_a_bin(const int* bin, const float* weight, float* out, int n) {
  const int share = n / gridDim.x;
  float total = 0.0f;
  for (int i = blockIdx.x * share; i < (blockIdx.x + 1) * share; i++)
    if (bin[i] == threadIdx.x) total += weight[i];
  atomicAdd(&out[threadIdx.x], total);
}
