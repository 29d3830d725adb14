// Normalises each of 8192 rows to a mean of 0 and a variance of 1, and scales it.
//> all: --arg width=768 --arg x=fractions(8192*768) --arg gain=fractions(768,2) --arg out=zeros(8192*768)
//> thread_a_row: --grid 64 --block 128
//> shared_atomics: --grid 8192 --block 768
//> row_in_registers: --grid 2048 --block 128
//> three_launches: layer_norm_three_launches.json
__global__ void thread_a_row(const float* x, const float* gain, float* out, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  x += row * width, out += row * width;
  float mean = 0.0f, variance = 0.0f;
  for (int i = 0; i < width; i++) mean += x[i];
  mean /= width;
  for (int i = 0; i < width; i++) variance += (x[i] - mean) * (x[i] - mean);
  const float scale = 1.0f / sqrtf(variance / width + 1e-5f);
  for (int i = 0; i < width; i++) out[i] = (x[i] - mean) * scale * gain[i];
}

__device__ float warp_total(float value) {
  for (int d = 16; d > 0; d >>= 1) value += __shfl_xor_sync(0xffffffff, value, d);
  return value;
}

__global__ void shared_atomics(const float* x, const float* gain, float* out, int width) {
  __shared__ float sum, squares;
  if (threadIdx.x == 0) sum = squares = 0.0f;
  __syncthreads();
  const float value = x[blockIdx.x * width + threadIdx.x];
  const float warp_sum = warp_total(value), warp_squares = warp_total(value * value);
  if (threadIdx.x % 32 == 0) {
    atomicAdd(&sum, warp_sum);
    atomicAdd(&squares, warp_squares);
  }
  __syncthreads();
  const float mean = sum / width;
  out[blockIdx.x * width + threadIdx.x] =
      (value - mean) / sqrtf(squares / width - mean * mean + 1e-5f) * gain[threadIdx.x];
}

__global__ void row_in_registers(const float* x, const float* gain, float* out, int width) {
  const int lane = threadIdx.x % 32, row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float values[24], mean = 0.0f, variance = 0.0f;
  for (int k = 0; k < 24; k++) mean += values[k] = x[row * width + 32 * k + lane];
  mean = warp_total(mean) / width;
  for (int k = 0; k < 24; k++) variance += (values[k] - mean) * (values[k] - mean);
  const float scale = rsqrtf(warp_total(variance) / width + 1e-5f);
  for (int k = 0; k < 24; k++) out[row * width + 32 * k + lane] = (values[k] - mean) * scale * gain[32 * k + lane];
}

__global__ void find_means(const float* x, float* means, int width) {
  float sum = 0.0f;
  for (int i = threadIdx.x; i < width; i += 32) sum += x[blockIdx.x * width + i];
  sum = warp_total(sum);
  if (threadIdx.x == 0) means[blockIdx.x] = sum / width;
}

__global__ void find_scales(const float* x, const float* means, float* scales, int width) {
  float sum = 0.0f;
  for (int i = threadIdx.x; i < width; i += 32) {
    const float difference = x[blockIdx.x * width + i] - means[blockIdx.x];
    sum += difference * difference;
  }
  sum = warp_total(sum);
  if (threadIdx.x == 0) scales[blockIdx.x] = rsqrtf(sum / width + 1e-5f);
}

__global__ void normalise(const float* x, const float* means, const float* scales, const float* gain,
                          float* out, int width) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = (x[i] - means[i / width]) * scales[i / width] * gain[i % width];
}
