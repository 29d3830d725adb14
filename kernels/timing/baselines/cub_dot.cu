// The dot product by CUB, in the form that baseline.cpp calls.
#include <thrust/iterator/zip_iterator.h>

#include <cub/device/device_reduce.cuh>

struct Product {
  __device__ float operator()(thrust::tuple<float, float> pair) const {
    return thrust::get<0>(pair) * thrust::get<1>(pair);
  }
};

extern "C" int cub_dot(void* scratch, size_t* size, const float* a, const float* b, int n, float* total) {
  return cub::DeviceReduce::TransformReduce(scratch, *size, thrust::make_zip_iterator(a, b), total, n,
                                            cuda::std::plus<>{}, Product{}, 0.0F);
}
