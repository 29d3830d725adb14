// The squared distance from each point of 96 dimensions to the nearest of 32 centres.
//> all: --arg n=2^16 --arg k=32 --arg points=fractions(96*2^16) --arg centres=fractions(96*32,2) --arg out=zeros(2^16)
//> rereading: --grid 256 --block 256
//> registers: --kernel in_registers<1> --grid 256 --block 256
//> spilled: --kernel in_registers<6> --grid 256 --block 256
//> shared_rows: --kernel in_shared<96> --grid 1024 --block 64
//> padded_rows: --kernel in_shared<97> --grid 1024 --block 64
#define DIMS 96

__global__ void rereading(const float* points, const float* centres, float* out, int n, int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float best = 1e30f;
  for (int c = 0; c < k; c++) {
    float distance = 0.0f;
#pragma unroll 4
    for (int d = 0; d < DIMS; d++) {
      const float gap = points[d * n + i] - centres[c * DIMS + d];
      distance += gap * gap;
    }
    if (distance < best) best = distance;
  }
  out[i] = best;
}

template <int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS)
    in_registers(const float* points, const float* centres, float* out, int n, int k) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float mine[DIMS], best = 1e30f;
#pragma unroll
  for (int d = 0; d < DIMS; d++) mine[d] = points[d * n + i];
  for (int c = 0; c < k; c++) {
    float distance = 0.0f;
#pragma unroll
    for (int d = 0; d < DIMS; d++) {
      const float gap = mine[d] - centres[c * DIMS + d];
      distance += gap * gap;
    }
    best = fminf(best, distance);
  }
  out[i] = best;
}

template <int PITCH>
__global__ void in_shared(const float* points, const float* centres, float* out, int n, int k) {
  __shared__ float rows[64][PITCH];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int d = 0; d < DIMS; d++) rows[threadIdx.x][d] = points[d * n + i];
  float best = 1e30f;
  for (int c = 0; c < k; c++) {
    float distance = 0.0f;
#pragma unroll 2
    for (int d = 0; d < DIMS; d++) {
      const float gap = rows[threadIdx.x][d] - centres[c * DIMS + d];
      distance += gap * gap;
    }
    best = fminf(best, distance);
  }
  out[i] = best;
}
