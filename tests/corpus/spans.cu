// libcu++: spans, arrays, pairs and limits.
// launch: --grid 1 --block 1 --arg x=random(3,27) --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(42,27) --arg y=zeros(14)
// launch: --grid 1 --block 65 --arg x=random(195,27) --arg y=zeros(65)

#include <cuda/std/array>
#include <cuda/std/limits>
#include <cuda/std/span>
#include <cuda/std/utility>

__device__ cuda::std::pair<float, float> bounds(cuda::std::span<const float> values) {
  cuda::std::pair found(cuda::std::numeric_limits<float>::infinity(),
                        cuda::std::numeric_limits<float>::lowest());
  for (const float value : values) found = {fminf(found.first, value), fmaxf(found.second, value)};
  return found;
}

__global__ void spans(cuda::std::span<const float> x, cuda::std::span<float> y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const auto [low, high] = bounds(x.subspan(3 * i, 3));
  cuda::std::array<float, 2> ends{low, high};
  if (i % 2 == 1) cuda::std::swap(ends[0], ends[1]);
  y[i] = 10 * ends.front() + ends.back() + x.size();
}
