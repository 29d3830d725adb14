// Copies of the wrong size and loops that are timed, which only the run can tell from those that look like
// them.
#include <chrono>
#include <ctime>
#include <vector>

#include "cases.cuh"

__constant__ float weights[n];

__global__ void weigh(float* y, int count) {
  if (threadIdx.x < count) y[threadIdx.x] = weights[threadIdx.x];
}

__global__ void count_up(double* y) { y[threadIdx.x] = threadIdx.x; }

__global__ void fold_in_place(double* y) {
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) y[threadIdx.x] += y[threadIdx.x + stride];
    __syncthreads();
  }
}

// {"finds": ["unwritten-output"], "says": ["The size is in bytes"]}
CASE(count_with_a_name_like_bytes) {
  Zeros x, y;
  int num_analytes = 2 * n / 2;
  twice<<<1, n>>>(x, y, n);
  cudaMemcpy(data, y, cured ? bytes : num_analytes, out);  // here
  printf("%f\n", data[n - 1]);
}

// {"finds": []}
CASE(quarter_that_fills_its_buffer) {
  Zeros x, y;
  std::vector<float> first(n / 4);
  twice<<<1, n>>>(x, y, n);
  cudaMemcpy(first.data(), y, n, out);
}

// {"finds": []}
CASE(only_the_first_quarter_is_wanted) {
  Zeros x, y;
  float first[n];
  twice<<<1, n>>>(x, y, n);
  cudaMemcpy(first, y, n / 4 * sizeof(float), out);
  printf("%f\n", first[n / 4 - 1]);
}

// {"finds": []}
CASE(a_quarter_joins_values_of_the_host) {
  Zeros x, y;
  std::vector<float> all(n, 3);
  twice<<<1, n>>>(x, y, n);
  cudaMemcpy(all.data(), y, n / 4 * sizeof(float), out);
  printf("%f\n", all[n - 1]);
}

// {"finds": ["unwritten-output"], "says": ["The size is in bytes"]}
CASE(the_rest_is_still_the_input) {
  Floats x;
  std::vector<float> all(n, 3);
  cudaMemcpy(x, all.data(), bytes, in);
  twice<<<1, n>>>(x, x, n);
  cudaMemcpy(all.data(), x, cured ? bytes : n, out);  // here
  printf("%f\n", all[n - 1]);
}

// {"finds": []}
CASE(only_a_quarter_is_used) {
  Floats x, y;
  cudaMemcpy(x, data, n, in);
  twice<<<1, n>>>(x, y, n / 4);
  cudaMemcpy(data, y, n, out);
}

// {"finds": ["lost-input"], "says": ["The rest is never filled"]}
CASE(count_copied_to_a_symbol) {
  Floats y;
  const std::vector<float> all(n, 1);
  cudaMemcpyToSymbol(weights, all.data(), cured ? bytes : n);  // here
  weigh<<<1, n>>>(y, n);
}

// {"finds": []}
CASE(the_rest_of_a_symbol_is_meant_to_be_zero) {
  Floats y;
  const float taps[n] = {1, 2, 1};
  cudaMemcpyToSymbol(weights, taps, n / 4 * sizeof(float));
  weigh<<<1, n>>>(y, n);
}

__device__ float defaults[n] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

__global__ void take_defaults(float* y) { y[threadIdx.x] = defaults[threadIdx.x]; }

// {"finds": []}
CASE(a_quarter_of_what_has_values_is_replaced) {
  Zeros x;
  Floats y, z;
  const std::vector<float> all(n, 2);
  twice<<<1, n>>>(x, y, n);
  cudaMemcpy(y, all.data(), n / 4 * sizeof(float), in);
  twice<<<1, n>>>(y, z, n);
  cudaMemcpyToSymbol(defaults, all.data(), n / 4 * sizeof(float));
  take_defaults<<<1, n>>>(z);
}

// {"finds": []}
CASE(only_a_quarter_of_a_symbol_is_used) {
  Floats y;
  const std::vector<float> all(n, 1);
  cudaMemcpyToSymbol(weights, all.data(), n);
  weigh<<<1, n>>>(y, n / 4);
}

// {"finds": ["unwritten-output"], "says": ["sizeof a pointer is 8"]}
CASE(size_of_a_pointer_to_doubles) {
  Floats y(2 * n);
  std::vector<double> room(n);
  double* result = room.data();
  count_up<<<1, n>>>(reinterpret_cast<double*>(y.cells));
  cudaMemcpy(result, y, cured ? 2 * bytes : sizeof result, out);  // here
  printf("%f\n", result[1]);
}

// {"finds": []}
CASE(one_double_of_a_sum_in_place) {
  Zeros y(2 * n);
  std::vector<double> room(n);
  fold_in_place<<<1, n>>>(reinterpret_cast<double*>(y.cells));
  cudaMemcpy(room.data(), y, sizeof(double), out);
}

// {"finds": ["crash"], "says": ["writes 256 bytes over a variable"]}
CASE(copy_over_a_pointer) {
  Zeros x;
  static float* results[n];
  results[0] = new float[n];
  cudaMemcpy(cured ? static_cast<void*>(results[0]) : results, x, bytes, out);
  printf("%f\n", *results[0]);  // here
}

// {"finds": ["host-wait"]}
CASE(a_name_is_no_clock) {
  Zeros x, y;
  for (int clockwise = 0; clockwise < 8; ++clockwise) {
    twice<<<1, n>>>(x, y, n);
    if (!cured) cudaDeviceSynchronize();  // here
  }
}

long ticks() { return std::clock(); }
long lap() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

// {"finds": []}
CASE(a_helper_reads_the_clock) {
  Zeros x, y;
  for (int k = 0; k < 8; ++k) {
    twice<<<1, n>>>(x, y, n);
    cudaDeviceSynchronize();
    data[k] = ticks();
  }
  for (int k = 0; k < 8; ++k) {
    data[k] = lap();
    twice<<<1, n>>>(x, y, n);
    cudaDeviceSynchronize();
  }
}

int main(int argc, char** argv) { return run_case(argc, argv); }
