#include <cstdio>
#include <cstdlib>
__global__ void triad(float* a, float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + 3 * b[i];
}
int main(int, char** words) {  // Takes n and a seed.
  int n = atoi(words[1]), bytes = n * sizeof(float);
  srand(atoi(words[2]));
  float *host, *gpu, *c;  // The first two hold a, then b.
  cudaMallocHost(&host, 2 * bytes);
  cudaMalloc(&gpu, 2 * bytes);
  cudaMalloc(&c, bytes);
  for (int i = 0; i < 2 * n; ++i) host[i] = rand() % 100;
  cudaMemcpy(gpu, host, 2 * bytes, cudaMemcpyHostToDevice);
  triad<<<(n + 31) / 32, 32>>>(gpu, gpu + n, c, n);
  cudaMemcpy(host, c, bytes, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) printf("%g\n", host[i]);
  cudaFree(gpu);
  cudaFree(c);
}
