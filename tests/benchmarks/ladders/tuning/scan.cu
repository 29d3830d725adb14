// The inclusive scan of each section of 1024 ints.
//> all: --arg x=random(2^23) --arg out=zeros(2^23)
//> thread_each: --grid 64 --block 128
//> hillis_steele: --grid 2^13 --block 1024
//> brent_kung: --grid 2^13 --block 512
//> shuffles: --grid 2^13 --block 1024
constexpr int SECTION = 1024;

__global__ void thread_each(const int* x, int* out) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * SECTION;
  int sum = 0;
  for (int i = first; i < first + SECTION; ++i) out[i] = sum += x[i];
}

__global__ void hillis_steele(const int* x, int* out) {
  __shared__ int s[SECTION];
  int t = threadIdx.x, i = blockIdx.x * SECTION + t;
  s[t] = x[i];
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    __syncthreads();
    int before = t >= stride ? s[t - stride] : 0;
    __syncthreads();
    s[t] += before;
  }
  out[i] = s[t];
}

__global__ void brent_kung(const int* x, int* out) {
  __shared__ int s[SECTION];
  int t = threadIdx.x, i = blockIdx.x * SECTION + t;
  s[t] = x[i];
  s[t + blockDim.x] = x[i + blockDim.x];
  for (int stride = 1; stride <= blockDim.x; stride *= 2) {
    __syncthreads();
    int k = (t + 1) * 2 * stride - 1;
    if (k < SECTION) s[k] += s[k - stride];
  }
  for (int stride = SECTION / 4; stride > 0; stride /= 2) {
    __syncthreads();
    int k = (t + 1) * 2 * stride - 1;
    if (k + stride < SECTION) s[k + stride] += s[k];
  }
  __syncthreads();
  out[i] = s[t];
  out[i + blockDim.x] = s[t + blockDim.x];
}

__device__ int warp_scan(int value) {
  for (int offset = 1; offset < 32; offset *= 2) {
    int before = __shfl_up_sync(~0u, value, offset);
    if (threadIdx.x % 32 >= offset) value += before;
  }
  return value;
}

__global__ void shuffles(const int* x, int* out) {
  __shared__ int totals[32];
  int t = threadIdx.x, i = blockIdx.x * SECTION + t;
  int value = warp_scan(x[i]);
  if (t % 32 == 31) totals[t / 32] = value;
  __syncthreads();
  if (t < 32) totals[t] = warp_scan(totals[t]);
  __syncthreads();
  out[i] = value + (t >= 32 ? totals[t / 32 - 1] : 0);
}
