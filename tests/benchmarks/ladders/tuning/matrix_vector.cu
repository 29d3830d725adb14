// A matrix of doubles, 3072 x n, times a vector.
//> all: --arg n=2048 --arg a=fractions(3072*2048) --arg v=fractions(2048,2) --arg out=zeros(3072)
//> in_place: --grid 24 --block 128
//> thread_a_row: --grid 48 --block 64
//> atomic_each: --grid 8,3072 --block 256
//> warp_a_row: --grid 384 --block 32,8
__global__ void in_place(const double* a, const double* v, double* out, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; j++) out[row] += a[row * n + j] * v[j];
}

__global__ void thread_a_row(const double* a, const double* v, double* out, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  double total = 0.0;
  for (int j = 0; j < n; j++) total += a[row * n + j] * v[j];
  out[row] = total;
}

__global__ void atomic_each(const double* a, const double* v, double* out, int n) {
  const int j = blockIdx.x * blockDim.x + threadIdx.x;
  if (j < n) atomicAdd(out + blockIdx.y, a[blockIdx.y * n + j] * v[j]);
}

__global__ void warp_a_row(const double* a, const double* v, double* out, int n) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  double total = 0.0;
  for (int j = threadIdx.x; j < n; j += warpSize) total += a[row * n + j] * v[j];
  for (int d = 16; d >= 1; d >>= 1) total += __shfl_xor_sync(0xffffffff, total, d);
  if (threadIdx.x == 0) out[row] = total;
}
