// Streams whose launches the trace keeps only in part, or leaves out. They are run with a small budget.
#include "cases.cuh"

constexpr int blocks = 96;
constexpr int count = blocks * n;
constexpr int middle = (blocks - 8) * n;

// The thread `stray` writes the element after its own.
__global__ void every_other(float* y, int first, int stray) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[first + 2 * i + (i == stray)] = 1;
}

// Each block has a row.
__global__ void fill_columns(float* matrix, int pitch) { matrix[blockIdx.x * pitch + threadIdx.x] = 1; }

__global__ void tally(float* bins) { atomicAdd(bins + blockIdx.x * blockDim.x + threadIdx.x, 1.0F); }

// {"finds": ["race"], "says": ["in stream 2, writes `y[11265]`"]}
CASE(even_and_odd_elements) {
  Zeros y(2 * count);
  Stream one, other;
  every_other<<<blocks, n, 0, one>>>(y, 0, cured ? -1 : middle);
  every_other<<<blocks, n, 0, other>>>(y, 1, -1);  // here
}

// {"finds": []}
CASE(columns_of_one_matrix) {
  Zeros matrix(4 * count);
  Pinned result(4 * count);
  constexpr size_t pitch = 4 * bytes;
  for (int part = 0; part < 4; ++part) {
    Stream stream;
    fill_columns<<<blocks, n, 0, stream>>>(matrix + part * n, 4 * n);
    cudaMemcpy2DAsync(result + part * n, pitch, matrix + part * n, pitch, bytes, blocks, out, stream);
  }
}

// {"finds": ["race"], "says": ["reads `x[5632]` to `x[5695]`", "cudaMemsetAsync on line"]}
CASE(a_middle_block_overtakes_a_set) {
  Zeros x(count), y(count);
  Stream sets, work;
  cudaMemsetAsync(x + middle, 0, bytes, cured ? work : sets);
  twice<<<blocks, n, 0, work>>>(x, y, count);  // here
}

// {"finds": ["race"], "says": ["updates"]}
CASE(a_copy_overtakes_a_middle_block) {
  Zeros bins(count);
  Pinned result;
  Stream one, other;
  tally<<<blocks, n, 0, one>>>(bins);
  tally<<<blocks, n, 0, other>>>(bins);
  if (cured) cudaStreamSynchronize(one);
  cudaMemcpyAsync(result, bins + middle, bytes, out, other);  // here
}

// {"finds": ["race"], "says": ["The host reads"]}
CASE(the_host_overtakes_a_middle_block) {
  Zeros x(count);
  Pinned y(count);
  Stream stream;
  twice<<<blocks, n, 0, stream>>>(x, y, count);
  if (cured) cudaStreamSynchronize(stream);
  printf("%f\n", y[middle]);  // here
}

// {"finds": ["race"]}
CASE(launches_that_are_left_out) {
  Zeros x(count), y(count);
  Stream streams[2];
  twice<<<blocks, n>>>(x, y, count);
  for (int k = 0; k < 20; ++k) {
    const int part = k == 10 && !cured ? 9 : k;
    twice<<<1, n, 0, streams[k % 2]>>>(x, y + part * n, n);  // here
  }
}

int main(int argc, char** argv) { return run_case(argc, argv); }
