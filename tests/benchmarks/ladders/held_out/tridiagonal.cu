// Solves n tridiagonal systems of 64 unknowns. The diagonal is 4 + d, and its neighbours are -1.
//> all: --arg d=fractions(4194304,1) --arg rhs=fractions(4194304,2) --arg out=zeros(4194304)
//> global_scratch: --arg scratch=zeros(4194304) --arg size=64 --grid 1024 --block 64
//> local_scratch: --arg size=64 --grid 1024 --block 64
//> in_registers: --grid 1024 --block 64
//> staged: --grid 1024 --block 64
//> cyclic_reduction: --grid 65536 --block 64
__device__ __forceinline__ void thomas(const float* d, const float* rhs, float* c, float* x, int size) {
  float last_c = 0.0f, last_x = 0.0f;
  for (int k = 0; k < size; k++) {
    const float pivot = 4.0f + d[k] + last_c;
    c[k] = last_c = -1.0f / pivot;
    x[k] = last_x = (rhs[k] + last_x) / pivot;
  }
  for (int k = size - 2; k >= 0; k--) x[k] -= c[k] * x[k + 1];
}

__global__ void global_scratch(const float* d, const float* rhs, float* scratch, float* out, int size) {
  const int at = (blockIdx.x * blockDim.x + threadIdx.x) * size;
  thomas(d + at, rhs + at, scratch + at, out + at, size);
}

__global__ void local_scratch(const float* d, const float* rhs, float* out, int size) {
  const int at = (blockIdx.x * blockDim.x + threadIdx.x) * size;
  float c[64], x[64];
  thomas(d + at, rhs + at, c, x, size);
  for (int k = 0; k < size; k++) out[at + k] = x[k];
}

__global__ void in_registers(const float* d, const float* rhs, float* out) {
  const int at = (blockIdx.x * blockDim.x + threadIdx.x) * 64;
  float c[64], x[64], last_c = 0.0f, last_x = 0.0f;
#pragma unroll
  for (int k = 0; k < 64; k++) {
    c[k] = last_c = __fdividef(-1.0f, 4.0f + d[at + k] + last_c);
    x[k] = last_x = -(rhs[at + k] + last_x) * last_c;
  }
  last_x = 0.0f;
#pragma unroll
  for (int k = 63; k >= 0; k--) out[at + k] = last_x = x[k] - c[k] * last_x;
}

__global__ void staged(const float* d, const float* rhs, float* out) {
  __shared__ float c[64][65], x[64][65];
  const int t = threadIdx.x, at = blockIdx.x * 64 * 64 + t;
  for (int s = 0; s < 64; s++) {
    c[s][t] = d[at + s * 64];
    x[s][t] = rhs[at + s * 64];
  }
  __syncthreads();
  thomas(c[t], x[t], c[t], x[t], 64);
  __syncthreads();
  for (int s = 0; s < 64; s++) out[at + s * 64] = x[s][t];
}

__global__ void cyclic_reduction(const float* d, const float* rhs, float* out) {
  __shared__ float a[64], b[64], c[64], r[64];
  const int t = threadIdx.x, at = blockIdx.x * 64 + t;
  a[t] = t > 0 ? -1.0f : 0.0f;
  b[t] = 4.0f + d[at];
  c[t] = t < 63 ? -1.0f : 0.0f;
  r[t] = rhs[at];
  for (int s = 1; s < 64; s *= 2) {
    __syncthreads();
    const int low = max(t - s, 0), high = min(t + s, 63);
    const float p = a[t] / b[low], q = c[t] / b[high];
    const float new_a = -p * a[low], new_b = b[t] - p * c[low] - q * a[high];
    const float new_c = -q * c[high], new_r = r[t] - p * r[low] - q * r[high];
    __syncthreads();
    a[t] = new_a, b[t] = new_b, c[t] = new_c, r[t] = new_r;
  }
  out[at] = r[t] / b[t];
}
