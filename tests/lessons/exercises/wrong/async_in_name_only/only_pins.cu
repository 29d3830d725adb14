#include <cstdio>
#include <cstdlib>
__global__ void add_up(const int* chunk, int* total) {
  atomicAdd(total, chunk[threadIdx.x]);
}
int main(int, char** words) {  // Takes a count and a seed.
  int n = 32 * atoi(words[1]), seed = atoi(words[2]);
  int *host, *gpu, *total, size = sizeof(int);
  cudaMallocHost(&host, n * size);
  cudaMalloc(&gpu, n * size);
  cudaMallocManaged(&total, size);
  *total = 0;
  for (int i = 0; i < n; ++i) host[i] = (i + seed) * i % 97;
  cudaStream_t stream[2];
  for (int s = 0; s < 2; ++s) cudaStreamCreate(&stream[s]);
  for (int i = 0; i < n; i += 32) {
    cudaMemcpyAsync(gpu + i, host + i, 32 * size,
                    cudaMemcpyDefault, stream[i / 32 % 2]);
    add_up<<<1, 32>>>(gpu + i, total);
  }
  cudaDeviceSynchronize();
  printf("%d\n", *total);
  cudaFreeHost(host);
  cudaDeviceReset();  // Releases all that CUDA gave us.
}
