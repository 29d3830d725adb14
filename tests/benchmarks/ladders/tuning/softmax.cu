// The softmax of each of 4096 rows.
//> all: --arg cols=1024 --arg x=fractions(2^22) --arg out=zeros(2^22)
//> thread_a_row: --grid 16 --block 256
//> online: --grid 128 --block 32
//> block_a_row: --grid 4096 --block 256
//> warp_a_row: --grid 1024 --block 128
__global__ void thread_a_row(const float* x, float* out, int cols) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * cols;
  float most = -1e30f, sum = 0;
  for (int c = 0; c < cols; ++c) most = fmaxf(most, x[first + c]);
  for (int c = 0; c < cols; ++c) sum += expf(x[first + c] - most);
  for (int c = 0; c < cols; ++c) out[first + c] = expf(x[first + c] - most) / sum;
}

__global__ void online(const float* __restrict__ x, float* __restrict__ out, int cols) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * cols;
  float most = -1e30f, sum = 0;
  for (int c = 0; c < cols; ++c) {
    float value = x[first + c];
    if (value > most) {
      sum *= __expf(most - value);
      most = value;
    }
    sum += __expf(value - most);
  }
  float scale = 1 / sum;
  for (int c = 0; c < cols; ++c) out[first + c] = __expf(x[first + c] - most) * scale;
}

__global__ void block_a_row(const float* x, float* out, int cols) {
  __shared__ float s[256];
  int t = threadIdx.x, first = blockIdx.x * cols;
  float most = -1e30f, sum = 0;
  for (int c = t; c < cols; c += blockDim.x) most = fmaxf(most, x[first + c]);
  s[t] = most;
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) s[t] = fmaxf(s[t], s[t + stride]);
  }
  __syncthreads();
  most = s[0];
  for (int c = t; c < cols; c += blockDim.x) sum += out[first + c] = expf(x[first + c] - most);
  __syncthreads();
  s[t] = sum;
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) s[t] += s[t + stride];
  }
  __syncthreads();
  for (int c = t; c < cols; c += blockDim.x) out[first + c] /= s[0];
}

__global__ void warp_a_row(const float* x, float* out, int cols) {
  int lane = threadIdx.x % 32, first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * cols;
  float most = -1e30f, sum = 0;
  for (int c = lane; c < cols; c += 32) most = fmaxf(most, x[first + c]);
  for (int mask = 16; mask > 0; mask /= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, mask));
  for (int c = lane; c < cols; c += 32) sum += expf(x[first + c] - most);
  for (int mask = 16; mask > 0; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);
  for (int c = lane; c < cols; c += 32) out[first + c] = expf(x[first + c] - most) / sum;
}
