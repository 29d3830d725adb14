// The running totals along each of 600 rows.
//> all: --arg length=8192 --arg x=fractions(600*8192) --arg out=zeros(600*8192)
//> block_of_one: --grid 600 --block 1
//> warp_a_row: --grid 150 --block 128
//> double_buffered: --grid 600 --block 256
//> three_phases: --grid 600 --block 256
__global__ void block_of_one(const float* x, float* out, int length) {
  x += blockIdx.x * length, out += blockIdx.x * length;
  out[0] = x[0];
  for (int i = 1; i < length; i++) out[i] = out[i - 1] + x[i];
}

__global__ void warp_a_row(const float* x, float* out, int length) {
  const int lane = threadIdx.x & 31, row = (blockIdx.x * blockDim.x + threadIdx.x) >> 5;
  float carry = 0.0f;
  for (int i = lane; i < length; i += 32) {
    float total = x[row * length + i];
    for (int d = 1; d < 32; d <<= 1) {
      const float other = __shfl_up_sync(0xffffffff, total, d);
      if (lane >= d) total += other;
    }
    out[row * length + i] = total += carry;
    carry = __shfl_sync(0xffffffff, total, 31);
  }
}

__global__ void double_buffered(const float* x, float* out, int length) {
  __shared__ float buffer[2][256];
  const int t = threadIdx.x;
  float carry = 0.0f;
  for (int i = t; i < length; i += 256) {
    int now = 0;
    buffer[now][t] = x[blockIdx.x * length + i];
    __syncthreads();
    for (int d = 1; d < 256; d <<= 1) {
      buffer[1 - now][t] = t >= d ? buffer[now][t] + buffer[now][t - d] : buffer[now][t];
      now = 1 - now;
      __syncthreads();
    }
    out[blockIdx.x * length + i] = carry + buffer[now][t];
    carry += buffer[now][255];
    __syncthreads();
  }
}

__global__ void three_phases(const float* x, float* out, int length) {
  __shared__ float row[8192];
  const int t = threadIdx.x, each = length / blockDim.x;
  for (int i = t; i < length; i += blockDim.x) row[i] = x[blockIdx.x * length + i];
  __syncthreads();
  for (int k = 1; k < each; k++) row[t * each + k] += row[t * each + k - 1];
  __syncthreads();
  if (t == 0)
    for (int i = 2 * each - 1; i < length; i += each) row[i] += row[i - each];
  __syncthreads();
  if (t > 0)
    for (int k = 0; k < each - 1; k++) row[t * each + k] += row[t * each - 1];
  __syncthreads();
  for (int i = t; i < length; i += blockDim.x) out[blockIdx.x * length + i] = row[i];
}
