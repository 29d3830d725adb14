// Device functions with references, struct results, members and lambdas.
// launch: --grid 1 --block 1 --arg x=random(1,9) --arg y=zeros(4)
// launch: --grid 2 --block 7 --arg x=random(14,9) --arg y=zeros(56)
// launch: --grid 1 --block 32 --arg x=random(32,9) --arg y=zeros(128)
// launch: --grid 1 --block 65 --arg x=random(65,9) --arg y=zeros(260)

struct Range {
  float low;
  double high;
  char tag;
  __device__ double width() const { return high - low; }
};

__device__ void exchange(int& a, int& b) {
  const int kept = a;
  a = b;
  b = kept;
}

__device__ __noinline__ Range around(int centre, short reach, bool wide) {
  return {centre - 1.5f * reach, centre + (wide ? 4.0 : 1.0) * reach, static_cast<char>(-centre)};
}

__device__ __forceinline__ Range shifted(Range range, float by = 0.5f) {
  range.low += by;
  return range;
}

template <typename Function>
__device__ int twice(Function function, int value) {
  return function(function(value));
}

__global__ void device_functions(const int* x, double* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int a = x[i];
  int b = i;
  if (a > b) exchange(a, b);
  const Range range = shifted(around(a, -b, i % 2));
  int calls = 0;
  y[4 * i] = range.width();
  y[4 * i + 1] = range.tag;
  y[4 * i + 2] = twice([&calls, b](int value) { return value * b + ++calls; }, a);
  y[4 * i + 3] = calls;
}
