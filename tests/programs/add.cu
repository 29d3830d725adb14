// Adds two arrays of n floats, `repeats` times. Usage: add [n [repeats]]
#include <cstdio>
#include <cstdlib>

__global__ void add(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}

int main(int argc, char** argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 24;
  const int repeats = argc > 2 ? atoi(argv[2]) : 1;
  const size_t bytes = n * sizeof(float);
  float* host = (float*)malloc(bytes);
  for (int i = 0; i < n; ++i) host[i] = i % 100;

  float *d_x, *d_y;
  cudaMalloc(&d_x, bytes);
  cudaMalloc(&d_y, bytes);
  cudaMemcpy(d_x, host, bytes, cudaMemcpyHostToDevice);
  cudaMemset(d_y, 0, bytes);
  const int width = n < 256 ? 8 : 256;
  for (int k = 0; k < repeats; ++k) {
    add<<<(n + width - 1) / width, width>>>(d_x, d_y, n);
  }
  cudaMemcpy(host, d_y, bytes, cudaMemcpyDeviceToHost);

  double sum = 0;
  for (int i = 0; i < n; ++i) sum += host[i];
  printf("sum = %.0f\n", sum);
  cudaFree(d_x);
  cudaFree(d_y);
  free(host);
}
