// Pointers to functions that outlive a kernel, and recursion.
#include <new>

#include "cases.cuh"

// The case fails if the result is another.
static void expect(const int* result, int right) {
  int found = 0;
  cudaMemcpy(&found, result, sizeof found, out);
  if (found != right) abort();
}

struct Ints : Floats {
  operator int*() const { return reinterpret_cast<int*>(cells); }
};

using Rule = int (*)(int);
__device__ int doubled(int x) { return 2 * x; }
__device__ int squared(int x) { return x * x; }
__device__ Rule rules[] = {doubled, squared};
__global__ void apply(Rule rule, int* result) { *result = rule(7); }

// {"finds": []}
CASE(pointer_from_the_host) {
  Ints result;
  Rule copied[2];
  cudaMemcpyFromSymbol(copied, rules, sizeof copied);
  apply<<<1, 1>>>(copied[0], result);
  expect(result, 14);
  apply<<<1, 1>>>(copied[1], result);
  expect(result, 49);
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
  __device__ virtual void grow() {}
};
struct Square : Shape {
  __device__ int area() const override { return side * side; }
  __device__ void grow() override { ++side; }
  int side = 5;
};
__global__ void make(void* place) { new (place) Square; }
__global__ void measure(Shape* shape, int* result) {
  shape->grow();
  *result = shape->area();
}

// {"finds": []}
CASE(object_from_an_earlier_kernel) {
  Ints result;
  Floats place;
  make<<<1, 1>>>(place.cells);
  measure<<<1, 1>>>(reinterpret_cast<Shape*>(place.cells), result);
  expect(result, 36);
}

__device__ int depth(int left) {               // here
  return left == 0 ? 0 : 1 + depth(left - 1);  // here
}
__global__ void descend(int* result) { *result = depth(1000); }

// {"finds": ["step-limit"], "says": ["cudaLimitStackSize"]}
CASE(deep_recursion) {
  Ints result;
  if (cured) cudaDeviceSetLimit(cudaLimitStackSize, 32 << 10);
  descend<<<1, 1>>>(result);
  expect(result, 1000);
}

int main(int argc, char** argv) { return run_case(argc, argv); }
