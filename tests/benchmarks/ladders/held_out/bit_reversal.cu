// Moves each of 2^bits floats to the index with its bits reversed, as before an FFT.
//> all: --arg bits=23 --arg in=iota(2^23) --arg out=zeros(2^23) --grid 2^15 --block 256
//> digit_by_digit: --arg radix=2
//> scatter:
//> gather:
//> tiled: --grid 2^13 --block 32,8
__device__ unsigned reversed(unsigned i, int bits) { return __brev(i) >> (32 - bits); }

__global__ void digit_by_digit(const float* in, float* out, int bits, int radix) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j = 0;
  for (int k = 0, rest = i; k < bits; k++, rest /= radix) j = j * radix + rest % radix;
  out[j] = in[i];
}

__global__ void scatter(const float* in, float* out, int bits) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[reversed(i, bits)] = in[i];
}

__global__ void gather(const float* in, float* out, int bits) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[reversed(i, bits)];
}

__global__ void tiled(const float* in, float* out, int bits) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x, middle = reversed(blockIdx.x, bits - 10);
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = in[y << (bits - 5) | blockIdx.x << 5 | x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    out[y << (bits - 5) | middle << 5 | x] = tile[reversed(x, 5)][reversed(y, 5)];
}
