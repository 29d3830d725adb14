// Ten bins for readings of 0 to 99 by CUB, in the form that baseline.cpp calls.
#include <cub/device/device_histogram.cuh>

extern "C" int cub_histogram(void* scratch, size_t* size, const int* degrees, const int*, int n, int* bins) {
  constexpr int bin_edges = 11;
  return cub::DeviceHistogram::HistogramEven(scratch, *size, degrees, bins, bin_edges, 0, 100, n);
}
