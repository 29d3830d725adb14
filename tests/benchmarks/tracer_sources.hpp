// The kernels that the tracer's benchmark runs, beside the catalog's block_dot.
#pragma once

namespace warpwalk::tests {

constexpr const char* vector_add = R"(__global__ void add(const float* a, const float* b, float* c, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
})";

constexpr const char* matrix_product =
    R"(__global__ void product(const float* a, const float* b, float* c, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
})";

// Follows block_dot's source, for nvcc.
constexpr const char* tiled_product =
    R"(__global__ void product(const float* a, const float* b, float* c, int n) {
  __shared__ float rows[16][16], columns[16][16];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int first = 0; first < n; first += 16) {
    rows[y][x] = a[row * n + first + x];
    columns[y][x] = b[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += rows[y][k] * columns[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
})";

constexpr const char* dot_main = R"(
int main() {
  float* x = nullptr;
  if (cudaMallocManaged(&x, 33 * sizeof(float)) != cudaSuccess) return 0;
  for (int i = 0; i < 33; ++i) x[i] = i;
  block_dot<<<2, 8, 32>>>(x, x + 16, 16, x + 32);
  return cudaDeviceSynchronize();
})";

// block_dot in OpenCL 1.2, which has no atomic sum of floats. An integer one costs a simulator the same.
constexpr const char* opencl_dot =
    R"(kernel void block_dot(global const float* a, global const float* b, int n,
                      global int* total, local float* cell) {
  const int t = get_local_id(0);
  const int i = get_global_id(0);
  cell[t] = i < n ? a[i] * b[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    if (t < stride) cell[t] += cell[t + stride];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (t == 0) atomic_add(total, (int)cell[0]);
})";

constexpr const char* oclgrind_launch = R"(dot.cl
block_dot
{n} 1 1
256 1 1
<size={bytes} fill=0.25>
<size={bytes} fill=2>
<size=4> {n}
<size=4 fill=0 dump>
<size=1024>
)";

}  // namespace warpwalk::tests
