// Asks what its kernels need, and holds each answer against a launch or against another answer.
#include <cstdio>

template <int Count>
__device__ void reverse(float* x) {
  float held[Count];
#pragma unroll
  for (int k = 0; k < Count; ++k) held[k] = x[k * blockDim.x + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < Count; ++k) x[k * blockDim.x + threadIdx.x] = held[Count - 1 - k];
}

namespace {
__global__ void heavy(float* x) { reverse<96>(x); }
}  // namespace

__global__ void light(float* x) { reverse<1>(x); }
__global__ void __launch_bounds__(1024) bounded(float* x) { reverse<96>(x); }

// Optimising leaves nothing of this array.
__global__ void never_reads(float* x) {
  __shared__ float room[13000];
  room[threadIdx.x] = x[0];
}

void show(const char* name, void (*kernel)(float*), float* x) {
  cudaFuncAttributes needs;
  cudaFuncGetAttributes(&needs, kernel);
  int blocks = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, 1024, 0);
  printf("%s: %s registers, %zu shared bytes, room for %s of 1024", name, needs.numRegs > 64 ? "many" : "few",
         needs.sharedSizeBytes, blocks > 0 ? "blocks" : "no block");
  for (int threads : {needs.maxThreadsPerBlock, needs.maxThreadsPerBlock + 1}) {
    kernel<<<1, threads>>>(x);
    printf(", %s", cudaGetErrorName(cudaGetLastError()));
  }
  printf("\n");
}

int main() {
  float* x;
  cudaMalloc(&x, 96 * 4096);
  cudaMemset(x, 0, 96 * 4096);
  show("light", light, x);
  show("heavy", heavy, x);
  show("bounded", bounded, x);
  show("never_reads", never_reads, x);
  int usual = 0, fewer = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&usual, light, 32, 9000);
  cudaFuncSetCacheConfig(light, cudaFuncCachePreferL1);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&fewer, light, 32, 9000);
  printf("fewer blocks beside a larger cache: %d\n", fewer < usual);
  cudaFree(x);
}
