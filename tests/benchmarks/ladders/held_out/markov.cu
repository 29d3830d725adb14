// Moves each of n distributions over 8 states through 50 steps of its own 8 x 8 matrix.
//> all: --arg steps=50 --arg chances=fractions(4194304) --arg out=ones(524288) --grid 512 --block 128
//> any_size: --arg states=8
//> in_shared: --kernel in_shared<64>
//> padded: --kernel in_shared<65>
//> in_registers:
//> row_a_lane: --grid 4096
__global__ void any_size(const float* chances, float* out, int states, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float now[16], next[16];
  for (int r = 0; r < states; r++) now[r] = out[i * states + r];
  for (int s = 0; s < steps; s++) {
    for (int r = 0; r < states; r++) {
      next[r] = 0.0f;
      for (int c = 0; c < states; c++) next[r] += chances[(i * states + r) * states + c] * now[c];
    }
    for (int r = 0; r < states; r++) now[r] = next[r] * 0.25f;
  }
  for (int r = 0; r < states; r++) out[i * states + r] = now[r];
}

__device__ __forceinline__ void advance(const float* matrix, float* state, int steps) {
  float now[8];
  for (int r = 0; r < 8; r++) now[r] = state[r];
  for (int s = 0; s < steps; s++) {
    float next[8] = {};
#pragma unroll
    for (int k = 0; k < 64; k++) next[k / 8] += matrix[k] * now[k % 8];
    for (int r = 0; r < 8; r++) now[r] = next[r] * 0.25f;
  }
  for (int r = 0; r < 8; r++) state[r] = now[r];
}

template <int PITCH>
__global__ void in_shared(const float* chances, float* out, int steps) {
  __shared__ float matrices[128][PITCH];
  for (int k = threadIdx.x; k < 128 * 64; k += 128) matrices[k / 64][k % 64] = chances[blockIdx.x * 8192 + k];
  __syncthreads();
  advance(matrices[threadIdx.x], out + (blockIdx.x * 128 + threadIdx.x) * 8, steps);
}

__global__ void in_registers(const float* chances, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float matrix[64];
#pragma unroll
  for (int k = 0; k < 64; k++) matrix[k] = chances[i * 64 + k];
  advance(matrix, out + i * 8, steps);
}

__global__ void row_a_lane(const float* chances, float* out, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float row[8], now = out[i];
  for (int c = 0; c < 8; c++) row[c] = chances[i * 8 + c];
  for (int s = 0; s < steps; s++) {
    float next = 0.0f;
    for (int c = 0; c < 8; c++) next += row[c] * __shfl_sync(0xffffffff, now, c, 8);
    now = next * 0.25f;
  }
  out[i] = now;
}
