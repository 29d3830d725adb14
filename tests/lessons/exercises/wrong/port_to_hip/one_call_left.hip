#include <hip/hip_runtime.h>
#include <cstdio>
#include <cstdlib>
__global__ void sum(const int* x, int n, int* total) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, x[i]);
}
int main(int, char** words) {  // Takes a count.
  int n = atoi(words[1]), bytes = n * sizeof(int);
  int *host, *x, *total;
  hipHostMalloc((void**)&host, bytes);
  for (int i = 0; i < n; ++i) host[i] = i;
  hipMalloc(&x, bytes);
  hipMalloc(&total, sizeof(int));
  hipMemcpy(x, host, bytes, hipMemcpyHostToDevice);
  hipMemset(total, 0, sizeof(int));
  hipLaunchKernelGGL(sum, (n + 63) / 64, 64, 0, 0, x, n, total);
  hipMemcpy(host, total, sizeof(int), hipMemcpyDeviceToHost);
  printf("%d\n", host[0]);
  hipFree(x);
  cudaFree(total);
  hipHostFree(host);
}
