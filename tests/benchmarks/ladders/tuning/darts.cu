// Counts how many of n random darts land inside the unit circle.
//> all: --arg n=2^24 --arg out=zeros(1)
//> atomic_a_hit: --grid 1024 --block 256
//> shared_counter: --grid 1024 --block 256
//> private_counter: --grid 1024 --block 256
//> one_block: --kernel private_counter --grid 1 --block 128
__device__ float uniform(unsigned seed) {
  seed = (seed ^ 61) ^ (seed >> 16);
  seed *= 9;
  seed ^= seed >> 4;
  seed *= 0x27d4eb2d;
  seed ^= seed >> 15;
  return seed / 4294967296.0f;
}

__device__ bool hits(int dart) {
  const float x = uniform(2 * dart), y = uniform(2 * dart + 1);
  return x * x + y * y <= 1.0f;
}

__global__ void atomic_a_hit(unsigned* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    if (hits(i)) atomicAdd(out, 1);
}

__global__ void shared_counter(unsigned* out, int n) {
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    if (hits(i)) atomicInc(&count, n);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, count);
}

__global__ void private_counter(unsigned* out, int n) {
  unsigned count = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) count += hits(i);
  atomicAdd(out, count);
}
