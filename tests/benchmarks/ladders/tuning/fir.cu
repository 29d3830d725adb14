// A filter of 64 taps over a signal.
//> all: --arg signal=fractions(2^22+64) --arg out=zeros(2^22) --grid 2^14 --block 256
//> global_taps: --arg weights=fractions(64,2) --arg count=64
//> constant_taps: --arg taps=fractions(64,2)
//> staggered_taps: --arg taps=fractions(64,2)
//> four_each: --arg taps=fractions(64,2) --grid 2^13 --block 128
#define TAPS 64
__constant__ float taps[TAPS];

__global__ void global_taps(const float* signal, const float* weights, float* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 0.0f;
  for (int k = 0; k < count; k++) out[i] += weights[k] * signal[i + k];
}

__global__ void constant_taps(const float* signal, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float total = 0.0f;
  for (int k = 0; k < TAPS; k++) total += taps[k] * signal[i + k];
  out[i] = total;
}

// Groups of eight lanes read the same sample, and so different taps.
__global__ void staggered_taps(const float* signal, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float total = 0.0f;
  for (int j = i - i % 8; j < i + TAPS; j++)
    if (j >= i) total += taps[j - i] * signal[j];
  out[i] = total;
}

__global__ void four_each(const float* signal, float* out) {
  __shared__ float window[512 + TAPS];
  const int first = blockIdx.x * 512;
  for (int i = threadIdx.x; i < 512 + TAPS; i += blockDim.x) window[i] = signal[first + i];
  __syncthreads();
  float totals[4] = {};
#pragma unroll
  for (int k = 0; k < TAPS; k++)
    for (int j = 0; j < 4; j++) totals[j] += taps[k] * window[4 * threadIdx.x + j + k];
  for (int j = 0; j < 4; j++) out[first + 4 * threadIdx.x + j] = totals[j];
}
