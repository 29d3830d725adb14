// 32 terms of a series: of sines at even elements, and of exponentials at odd ones.
//> all: --arg n=2^21 --arg x=fractions(2^21) --arg out=zeros(2^21) --grid 2^13 --block 256
//> doubles: --kernel by_lane<double>
//> by_lane: --kernel by_lane<float>
//> by_warp:
//> intrinsics:
template <typename T>
__device__ T series(T x, bool is_even) {
  T sum = 0;
  if (is_even) {
    for (int k = 1; k <= 32; ++k) sum += sin(k * x) / k;
  } else {
    for (int k = 1; k <= 32; ++k) sum += exp(-k * x) / (k + x);
  }
  return sum;
}

template <typename T>
__global__ void by_lane(const float* x, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = series<T>(x[i], i % 2 == 0);
}

__global__ void by_warp(const float* x, float* out, int n) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int i = t / 64 * 64 + t % 32 * 2 + t / 32 % 2;
  if (i < n) out[i] = series<float>(x[i], i % 2 == 0);
}

__global__ void intrinsics(const float* x, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0;
  for (int k = 1; k <= 32; ++k)
    sum += i % 2 == 0 ? __fdividef(__sinf(k * x[i]), k) : __fdividef(__expf(-k * x[i]), k + x[i]);
  out[i] = sum;
}
