// The length of the curve y = log(1 + x) from 0 to 1, by the midpoint rule in doubles.
//> all: --arg n=4194304 --arg out=zeros(1)
//> global_atomic: --grid 16384 --block 256
//> shared_atomic: --grid 32768 --block 128
//> one_block: --kernel tree --grid 1 --block 512
//> tree: --grid 264 --block 512
__device__ double piece(int i, int n) {
  const double slope = 1.0 / (1.0 + (i + 0.5) / n);
  return sqrt(1.0 + slope * slope) / n;
}

__global__ void global_atomic(double* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(out, piece(i, n));
}

__global__ void shared_atomic(double* out, int n) {
  __shared__ double total;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0) total = 0.0;
  __syncthreads();
  if (i < n) atomicAdd(&total, piece(i, n));
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, total);
}

__global__ void tree(double* out, int n) {
  __shared__ double sums[512];
  double total = 0.0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    total += piece(i, n);
  sums[threadIdx.x] = total;
  __syncthreads();
  for (int half = 256; half > 0; half /= 2) {
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) atomicAdd(out, sums[0]);
}
