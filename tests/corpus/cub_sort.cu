// CUB: a block radix sort of keys with values.
// launch: --grid 1 --block 32 -D WIDTH=32 --arg x=random(64,31) --arg sorted=zeros(64) --arg origins=zeros(64)
// launch: --grid 1 --block 64 -D WIDTH=64 --arg x=random(128,31) --arg sorted=zeros(128) --arg origins=zeros(128)

#include <cub/block/block_radix_sort.cuh>

__global__ void cub_sort(const unsigned* x, unsigned* sorted, int* origins) {
  using Sort = cub::BlockRadixSort<unsigned, WIDTH, 2, int, 2>;
  __shared__ Sort::TempStorage space;
  const int first = 2 * threadIdx.x;
  unsigned keys[2] = {x[first], x[first + 1]};
  int values[2] = {first, first + 1};
  Sort(space).Sort(keys, values, 0, 4);
  for (int k = 0; k < 2; ++k) {
    sorted[first + k] = keys[k];
    origins[first + k] = values[k];
  }
}
