// Correct programs that do more than can be traced. Each case has a test of its own.
#include "cases.cuh"

__global__ void greet() { printf("hello\n"); }

CASE(launch_in_clusters) {
  cudaLaunchAttribute clusters{cudaLaunchAttributeClusterDimension};
  clusters.val.clusterDim = {1, 1, 1};
  cudaLaunchConfig_t config{1, 1, 0, nullptr, &clusters, 1};
  cudaLaunchKernelEx(&config, greet);
  cudaDeviceSynchronize();
}

CASE(late_wait) {
  greet<<<1, 1>>>();
  for (int k = 0; k < 200'010; ++k) cudaDeviceSetCacheConfig(cudaFuncCachePreferNone);
  cudaDeviceSynchronize();
}

int main(int argc, char** argv) { return run_case(argc, argv); }
