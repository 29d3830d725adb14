// What the host does with a value that nothing wrote: only a use of it is a mistake.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

#include "cases.cuh"

template <typename Value>
__global__ void fill(Value* y) {
  y[threadIdx.x] = 1;
}

// Only the first half is written, unless it is whole.
template <typename Value>
std::vector<Value> results(bool is_whole = false) {
  Floats y(2 * n);
  fill<<<1, is_whole ? n : n / 2>>>(reinterpret_cast<Value*>(y.cells));
  std::vector<Value> values(n);
  cudaMemcpy(values.data(), y, n * sizeof(Value), out);
  return values;
}

template <typename Value>
Value last_of(const std::vector<Value>& values) {
  return values[n - 1];  // here
}

void print_if(bool is_wanted, double value) {
  if (is_wanted) printf("%f\n", value);
}

void expect_near(double value, double expected) {
  if (std::abs(value - expected) > 1e-3) puts("wrong");
}

struct Entry {
  int key, value;
};

Entry entry_of(int key, const int* values) { return {key, values[key]}; }

// {"finds": []}
CASE(loaded_and_never_used) {
  const std::vector<float> h = results<float>();
  for (int k = 0; k < n; ++k) {
    [[maybe_unused]] float value = h[k];
    puts("next");
  }
  last_of(h);
  puts("done");
}

// {"finds": []}
CASE(used_only_where_it_is_written) {
  const std::vector<float> h = results<float>();
  float total = 0;
  for (int k = 0; k < n; ++k) {
    const float value = h[k];
    const float copy = value;
    if (k < n / 2) total += copy;
    print_if(k < n / 2, h[k]);
  }
  printf("%f\n", total);
}

// {"finds": []}
CASE(replaced_before_it_is_used) {
  const std::vector<int> h = results<int>();
  int value = h[n - 1];
  if (h[0] == 1) value = 0;
  double wide = h[n - 2];
  sscanf("1", "%lf", &wide);
  printf("%d %f\n", value, wide);
}

// {"finds": []}
CASE(converted_or_packed) {
  const std::vector<int> h = results<int>();
  const std::vector<double> wide(h.begin(), h.end());
  printf("%f\n", wide[0]);
  for (int k = 0; k < n; ++k) printf("%d\n", entry_of(k, h.data()).key + 1);
}

// {"finds": ["uninitialized-read"], "says": ["`cells[32]` to `cells[63]`"]}
CASE(printed_after_an_idle_load) {
  const std::vector<int> h = results<int>(cured);
  for ([[maybe_unused]] int value : h) {
  }
  for (int value : h) printf("%d\n", value);  // here
}

// {"finds": ["uninitialized-read"]}
CASE(printed_by_a_stream) {
  const std::vector<double> h = results<double>(cured);
  std::cout << "last: " << last_of(h) << '\n';
}

// {"finds": ["uninitialized-read"]}
CASE(compared_in_a_helper) {
  const std::vector<float> h = results<float>(cured);
  for (int k = 0; k < n; ++k) expect_near(h[k], 1);  // here
}

// {"finds": ["uninitialized-read"]}
CASE(summed_by_the_library) {
  const std::vector<short> h = results<short>(cured);
  printf("%d\n", std::accumulate(h.begin(), h.end(), 0));  // here
}

// {"finds": ["uninitialized-read"]}
CASE(used_as_an_index) {
  const std::vector<unsigned char> h = results<unsigned char>(cured);
  data[h[n - 1]] = 1;  // here
}

// {"finds": ["uninitialized-read"]}
CASE(used_after_a_checked_call) {
  Floats y;
  if (cured) fill<<<1, 1>>>(y.cells);
  float result;
  cudaMemcpy(&result, y, sizeof result, out);
  const float kept = result;  // here
  if (cudaDeviceSynchronize() != cudaSuccess) exit(EXIT_FAILURE);
  printf("%f\n", kept);
}

int main(int argc, char** argv) { return run_case(argc, argv); }
