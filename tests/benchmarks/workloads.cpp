#include "tests/benchmarks/workloads.hpp"

#include <cmath>

#include "tests/support/run_source.hpp"

namespace warpwalk::tests {
namespace {

constexpr std::uint32_t block_size = 256;

constexpr const char* add_source = R"(__global__ void add(const float* a, const float* b, float* c, int n) {
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
    c[i] = a[i] + b[i];
})";

constexpr const char* dot_source = R"(__global__ void dot(const float* a, const float* b, float* total) {
  __shared__ float cell[256];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  cell[t] = a[i] * b[i];
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride)
      cell[t] += cell[t + stride];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, cell[0]);
})";

constexpr const char* transpose_source = R"(__global__ void transpose(const float* in, float* out, int side) {
  __shared__ float tile[16][17];
  const int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[(blockIdx.y * 16 + y) * side + blockIdx.x * 16 + x];
  __syncthreads();
  out[(blockIdx.x * 16 + y) * side + blockIdx.y * 16 + x] = tile[x][y];
})";

// It races and overruns both ends, so there are findings to mark.
constexpr const char* smooth_source = R"(__global__ void smooth(float* u) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float sum = u[i - 1] + u[i + 1];
  u[i] = sum / 2;
})";

Trace add(std::uint32_t threads) {
  const std::uint32_t n = 2 * threads;
  return trace_source(add_source, {threads / block_size}, {block_size},
                      {counting(n), counting(n), unwritten(n), static_cast<int>(n)});
}

Trace dot(std::uint32_t threads) {
  return trace_source(dot_source, {threads / block_size}, {block_size},
                      {counting(threads), filled(threads, 2), zeros(1)});
}

Trace transpose(std::uint32_t threads) {
  const auto side = static_cast<std::uint32_t>(std::lround(std::sqrt(threads)));
  return trace_source(transpose_source, {side / 16, side / 16}, {16, 16},
                      {counting(threads), unwritten(threads), static_cast<int>(side)});
}

Trace smooth(std::uint32_t threads) {
  return trace_source(smooth_source, {threads / block_size}, {block_size}, {counting(threads)});
}

}  // namespace

std::vector<SampleWorkload> workloads() {
  return {{"add", add}, {"dot", dot}, {"transpose", transpose}, {"smooth", smooth}};
}

}  // namespace warpwalk::tests
