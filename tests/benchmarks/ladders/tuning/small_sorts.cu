// Each thread sorts one column of 64 numbers.
//> all: --arg n=2^16 --arg x=fractions(2^22) --arg out=zeros(2^22) --grid 512 --block 128
//> local_array:
//> shared_rows: --kernel in_shared<1,64>
//> shared_columns: --kernel in_shared<128,1>
//> registers: --kernel network<1>
//> spilled: --kernel network<12>
constexpr int COUNT = 64;

__device__ void insertion_sort(float* v, int step) {
  for (int i = 1; i < COUNT; ++i) {
    float key = v[i * step];
    int j = i;
    for (; j > 0 && v[(j - 1) * step] > key; --j) v[j * step] = v[(j - 1) * step];
    v[j * step] = key;
  }
}

__global__ void local_array(const float* x, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v[COUNT];
  for (int k = 0; k < COUNT; ++k) v[k] = x[k * n + i];
  insertion_sort(v, 1);
  for (int k = 0; k < COUNT; ++k) out[k * n + i] = v[k];
}

template <int STEP, int THREAD_STEP>
__global__ void in_shared(const float* x, float* out, int n) {
  __shared__ float all[128 * COUNT];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float* v = all + threadIdx.x * THREAD_STEP;
  for (int k = 0; k < COUNT; ++k) v[k * STEP] = x[k * n + i];
  insertion_sort(v, STEP);
  for (int k = 0; k < COUNT; ++k) out[k * n + i] = v[k * STEP];
}

template <int BLOCKS>
__global__ void __launch_bounds__(128, BLOCKS) network(const float* x, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float v[COUNT];
#pragma unroll
  for (int k = 0; k < COUNT; ++k) v[k] = x[k * n + i];
#pragma unroll 1
  for (int round = 0; round < COUNT / 2; ++round) {
#pragma unroll
    for (int odd = 0; odd < 2; ++odd) {
#pragma unroll
      for (int k = odd; k + 1 < COUNT; k += 2) {
        float low = fminf(v[k], v[k + 1]);
        v[k + 1] = fmaxf(v[k], v[k + 1]);
        v[k] = low;
      }
    }
  }
#pragma unroll
  for (int k = 0; k < COUNT; ++k) out[k * n + i] = v[k];
}
