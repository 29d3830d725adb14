// The sum of n numbers, by CUB and by Thrust. Each function has the form that baseline.cpp calls.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <cub/device/device_reduce.cuh>

template <typename T>
int thrust_sum(void* scratch, const T* x, int n, T* sum) {
  if (scratch == nullptr) return cudaSuccess;
  try {
    // Thrust allocates its own scratch memory, and hands the sum to the host.
    const T on_host = thrust::reduce(thrust::device, x, x + n);
    return cudaMemcpyAsync(sum, &on_host, sizeof(T), cudaMemcpyHostToDevice);
  } catch (const std::exception&) {
    return cudaErrorUnknown;
  }
}

#define SUMS_OF(T)                                                                           \
  extern "C" int cub_##T(void* scratch, size_t* size, const T* x, const T*, int n, T* sum) { \
    return cub::DeviceReduce::Sum(scratch, *size, x, sum, n);                                \
  }                                                                                          \
  extern "C" int thrust_##T(void* scratch, size_t*, const T* x, const T*, int n, T* sum) {   \
    return thrust_sum(scratch, x, n, sum);                                                   \
  }

SUMS_OF(int)
SUMS_OF(float)
SUMS_OF(double)
