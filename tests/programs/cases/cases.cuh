// What the cases share: a few kernels, and a way to run the case that the first argument names.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int n = 64;
constexpr size_t bytes = n * sizeof(float);
constexpr cudaMemcpyKind in = cudaMemcpyHostToDevice;
constexpr cudaMemcpyKind out = cudaMemcpyDeviceToHost;
static float data[8 * n];

__global__ void twice(const float* x, float* y, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = 2 * x[i];
}

// Freed as a case ends.
struct Floats {
  explicit Floats(int count = n) { cudaMalloc(&cells, count * sizeof(float)); }
  ~Floats() { cudaFree(cells); }
  operator float*() const { return cells; }
  float* cells;
};

struct Zeros : Floats {
  explicit Zeros(int count = n) : Floats(count) {
    cudaMemset(cells, 0, count * sizeof(float));
    cudaDeviceSynchronize();
  }
};

struct Pinned {
  explicit Pinned(int count = n) {
    cudaMallocHost(&cells, count * sizeof(float));
    memset(cells, 0, count * sizeof(float));
  }
  ~Pinned() { cudaFreeHost(cells); }
  operator float*() const { return cells; }
  float* cells;
};

struct Stream {
  explicit Stream(unsigned flags = cudaStreamDefault) { cudaStreamCreateWithFlags(&handle, flags); }
  operator cudaStream_t() const { return handle; }
  cudaStream_t handle;
};

struct Event {
  Event() { cudaEventCreate(&handle); }
  operator cudaEvent_t() const { return handle; }
  cudaEvent_t handle;
};

struct Case {
  Case(const char* name, void (*run)(bool)) : name(name), run(run), next(first) { first = this; }
  const char* name;
  void (*run)(bool cured);
  const Case* next;
  static inline const Case* first = nullptr;
};

#define CASE(name)                     \
  void name(bool cured);               \
  const Case case_##name(#name, name); \
  void name(bool cured)

inline int run_case(int argc, char** argv) {
  for (const Case* each = Case::first; each != nullptr; each = each->next) {
    if (strcmp(each->name, argv[1]) != 0) continue;
    each->run(argc > 2);
    return 0;
  }
  return 2;
}
