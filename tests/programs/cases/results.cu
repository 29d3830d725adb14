// Data flow and results, where the host and launches that are left out come between the kernels.
#include "cases.cuh"

__global__ void block_sums(const float* x, float* sums, int first_stride) {
  __shared__ float cell[16];
  cell[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (int stride = first_stride; stride > 0; stride /= 2) {
    __syncthreads();
    if (threadIdx.x < stride) cell[threadIdx.x] += cell[threadIdx.x + stride];  // here
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = cell[0];
}

__global__ void add_part(const float* x, float* total, int first, int count) {
  int i = first + threadIdx.x;
  if (i < count) atomicAdd(total, x[i]);  // here
}

// {"finds": ["uninitialized-read"], "says": ["only copied what `y` happened to hold", "`y[48]` to `y[63]`"]}
CASE(grid_rounded_down) {
  Zeros x;
  Floats y;
  twice<<<cured ? 3 : 2, 24>>>(x, y, n);
  cudaMemcpy(data, y, bytes, out);
  for (int k = 0; k < n; ++k) printf("%f\n", data[k]);  // here
}

// {"finds": ["uninitialized-read"], "says": ["No earlier launch is given `y`"]}
CASE(copied_back_too_soon) {
  Zeros x;
  Floats y;
  if (cured) twice<<<1, n>>>(x, y, n);
  cudaMemcpy(data, y, bytes, out);
  twice<<<1, n>>>(x, y, n);
  printf("%f\n", data[0]);  // here
}

// {"finds": ["lost-input"], "says": ["misses 32 of the 64 elements of `x`"]}
CASE(tree_starts_too_low_in_a_timing_loop) {
  Zeros x;
  Floats sums(4);
  for (int k = 0; k < 40; ++k) block_sums<<<4, 16>>>(x, sums, cured ? 8 : 4);
  cudaMemcpy(data, sums, 4 * sizeof(float), out);
}

// {"finds": ["lost-input"], "says": ["No later launch takes it"]}
CASE(second_pass_drops_partial_sums) {
  Zeros x, total(1);
  Floats sums(4);
  block_sums<<<4, 16>>>(x, sums, 8);
  cudaDeviceSynchronize();
  add_part<<<1, 2>>>(sums, total, 0, 4);
  if (cured) add_part<<<1, 2>>>(sums, total, 2, 4);
  cudaMemcpy(data, total, sizeof(float), out);
}

// {"finds": []}
CASE(host_adds_the_other_partial_sums) {
  Zeros x, total(1);
  Floats sums(4);
  block_sums<<<4, 16>>>(x, sums, 8);
  add_part<<<1, 2>>>(sums, total, 0, 4);
  cudaMemcpy(data, sums + 2, 2 * sizeof(float), out);
}

// {"finds": []}
CASE(summed_in_two_parts) {
  Zeros x, total(1);
  add_part<<<1, 24>>>(x, total, 0, n);
  cudaMemcpy(data, total, sizeof(float), out);
  add_part<<<1, 40>>>(x, total, 24, n);
}

// {"finds": []}
CASE(chunks_through_one_buffer) {
  Floats x;
  Zeros total(1);
  Pinned chunks(8 * n);
  Stream stream;
  for (int k = 0; k < 8; ++k) {
    chunks.cells[k * n] = k;
    cudaMemcpyAsync(x, chunks + k * n, bytes, in, stream);
    add_part<<<1, n, 0, stream>>>(x, total, 0, n);
  }
  cudaMemcpy(data, total, sizeof(float), out);
}

// {"finds": []}
CASE(ping_pong_with_scratch_to_spare) {
  Zeros x(4 * n);
  Floats a(4 * n), b(4 * n);
  block_sums<<<16, 16>>>(x, a, 8);
  for (int k = 0; k < 40; ++k) twice<<<1, 16>>>(k % 2 ? b : a, k % 2 ? a : b, 16);
  block_sums<<<1, 16>>>(a, b, 8);
  cudaMemcpy(data, b, sizeof(float), out);
}

struct Padded {
  char tag;
  double value;
};

__global__ void fill(Padded* items) {
  items[threadIdx.x].tag = 'a';
  items[threadIdx.x].value = 1;
}

__global__ void fill_rows(char* rows, size_t pitch) {
  reinterpret_cast<float*>(rows + blockIdx.x * pitch)[threadIdx.x] = 1;
}

// {"finds": []}
CASE(padding_is_copied_back) {
  Floats items(16);
  fill<<<1, 4>>>(reinterpret_cast<Padded*>(items.cells));
  cudaMemcpy(data, items, 4 * sizeof(Padded), out);
  char* rows;
  size_t pitch;
  cudaMallocPitch(&rows, &pitch, 5 * sizeof(float), 3);
  fill_rows<<<3, 5>>>(rows, pitch);
  cudaMemcpy(data, rows, 3 * pitch, out);
  cudaFree(rows);
}

// {"finds": ["uninitialized-read"], "says": ["`y[16777215]`"]}
CASE(too_large_to_keep) {
  constexpr int count = 1 << 24;
  Zeros x(count);
  Floats y(count);
  twice<<<1, n>>>(x + count - n, y, count);
  float* result = new float[count];
  cudaMemcpy(result, y, count * sizeof(float), out);
  printf("%f\n", result[cured ? 0 : count - 1]);  // here
}

int main(int argc, char** argv) { return run_case(argc, argv); }
