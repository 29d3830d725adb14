// The Walsh-Hadamard transform of each row of 256 floats, in place.
//> all: --arg out=random(8388608)
//> row_each: --arg size=256 --grid 1024 --block 32
//> launch_a_stage: hadamard_stages.json
//> by_definition: --grid 32768 --block 256
//> butterflies: --grid 32768 --block 128
//> shuffles: --grid 8192 --block 128
__device__ void butterfly(float* data, int pair, int span) {
  const int i = pair / span * 2 * span + pair % span;
  const float a = data[i], b = data[i + span];
  data[i] = a + b;
  data[i + span] = a - b;
}

__global__ void row_each(float* out, int size) {
  float* row = out + (blockIdx.x * blockDim.x + threadIdx.x) * size;
  for (int span = 1; span < size; span *= 2)
    for (int pair = 0; pair < size / 2; pair++) butterfly(row, pair, span);
}

__global__ void stage(float* out, int span) { butterfly(out, blockIdx.x * blockDim.x + threadIdx.x, span); }

__global__ void by_definition(float* out) {
  __shared__ float row[256];
  row[threadIdx.x] = out[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  float total = 0.0f;
  for (int k = 0; k < 256; k++) total += __popc(k & threadIdx.x) % 2 ? -row[k] : row[k];
  out[blockIdx.x * 256 + threadIdx.x] = total;
}

__global__ void butterflies(float* out) {
  __shared__ float row[256];
  for (int k = threadIdx.x; k < 256; k += 128) row[k] = out[blockIdx.x * 256 + k];
  __syncthreads();
  for (int span = 1; span < 256; span *= 2) {
    butterfly(row, threadIdx.x, span);
    __syncthreads();
  }
  for (int k = threadIdx.x; k < 256; k += 128) out[blockIdx.x * 256 + k] = row[k];
}

__global__ void shuffles(float* out) {
  const int lane = threadIdx.x % 32;
  float* row = out + (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 256;
  float v[8];
  for (int k = 0; k < 8; k++) v[k] = row[k * 32 + lane];
#pragma unroll
  for (int span = 1; span < 32; span *= 2)
    for (int k = 0; k < 8; k++) v[k] = __shfl_xor_sync(0xffffffff, v[k], span) + (lane & span ? -v[k] : v[k]);
#pragma unroll
  for (int level = 0; level < 3; level++)
    for (int pair = 0; pair < 4; pair++) butterfly(v, pair, 1 << level);
  for (int k = 0; k < 8; k++) row[k * 32 + lane] = v[k];
}
