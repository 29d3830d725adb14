// From ints and into ints, with no sign of it in the PTX.
// launch: --block 2 --arg x=[2000000000,2000000001] --arg y=uninit(6) --arg total=[2000000000]
// expect: {"errors": []}
using Word = unsigned;
constexpr auto golden = 2654435761U;
#define WRAPPING_ADD(a, b) static_cast<int>(Word(a) + (b))
template <typename T>
__device__ int times(int a, int b) {
  return static_cast<T>(a) * b;
}
__global__ void hash(const int* x, int* y, int* total) {
  const int i = threadIdx.x;
  y[i] = WRAPPING_ADD(x[i], x[i]);
  y[2 + i] = x[i] * golden;
  y[4 + i] = times<Word>(x[i], 3);
  atomicAdd(reinterpret_cast<Word*>(total), x[i]);
}
