#include <cstdio>
#include <cstdlib>
__global__ void sum_chunk(int first, int* sum) {
  int value = first + threadIdx.x;
  atomicAdd(sum, value * value % 97);
}
int main(int, char** words) {  // Takes a count and a seed.
  int chunks = atoi(words[1]), seed = atoi(words[2]);
  int *sums, *gpu, size = sizeof(int);
  cudaMallocHost(&sums, chunks * size);
  cudaMalloc(&gpu, chunks * size);
  cudaMemset(gpu, 0, chunks * size);
  for (int k = 0; k < chunks; ++k) {
    sum_chunk<<<1, 32>>>(seed + 32 * k, gpu + k);
    cudaMemcpyAsync(sums + k, gpu + k, size, cudaMemcpyDefault);
    cudaDeviceSynchronize();
  }
  for (int k = 0; k < chunks; ++k) printf("%d\n", sums[k]);
  cudaFree(gpu);
  cudaFreeHost(sums);
}
