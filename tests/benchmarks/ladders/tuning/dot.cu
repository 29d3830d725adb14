// The dot product of two vectors of n floats.
//> all: --arg n=6000000 --arg a=fractions(6000000,1) --arg b=fractions(6000000,2) --arg out=zeros(1)
//> first_thread_adds: --grid 11719 --block 512
//> strided_index: --grid 46875 --block 128 --shared 512
//> chunk_each: --grid 40 --block 250
//> two_launches: dot_two_launches.json
__global__ void first_thread_adds(const float* a, const float* b, float* out, int n) {
  __shared__ float products[512];
  const int i = threadIdx.x + blockIdx.x * blockDim.x;
  products[threadIdx.x] = i < n ? a[i] * b[i] : 0.0f;
  __syncthreads();
  if (threadIdx.x == 0) {
    float total = 0.0f;
    for (int k = 0; k < blockDim.x; k++) total += products[k];
    atomicAdd(out, total);
  }
}

__global__ void strided_index(const float* a, const float* b, float* out, int n) {
  extern __shared__ float cache[];
  const int i = threadIdx.x + blockIdx.x * blockDim.x;
  cache[threadIdx.x] = i < n ? a[i] * b[i] : 0.0f;
  __syncthreads();
  for (int s = 1; s < blockDim.x; s *= 2) {
    const int index = 2 * s * threadIdx.x;
    if (index < blockDim.x) cache[index] += cache[index + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(out, cache[0]);
}

__global__ void chunk_each(const float* a, const float* b, float* out, int n) {
  const int chunk = n / (gridDim.x * blockDim.x);
  const int start = (threadIdx.x + blockIdx.x * blockDim.x) * chunk;
  float total = 0.0f;
  for (int i = start; i < start + chunk; i++) total += a[i] * b[i];
  atomicAdd(out, total);
}

__global__ void partial_dots(const float* a, const float* b, float* out, int n) {
  __shared__ float sums[256];
  float total = 0.0f;
  for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x) total += a[i] * b[i];
  sums[threadIdx.x] = total;
  __syncthreads();
  for (int half = blockDim.x / 2; half != 0; half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__global__ void add_up(const float* partial, float* out, int count) {
  float total = 0.0f;
  for (int i = 0; i < count; i++) total += partial[i];
  *out = total;
}
