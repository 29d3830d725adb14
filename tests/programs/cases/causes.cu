// Mistakes on the host that show only in a kernel, and kernels' own mistakes that look like them.
#include "cases.cuh"

struct List {
  int size;
  float* items;
};

__global__ void fill_all(float* y) { y[threadIdx.x] = 1; }

__global__ void fill_some(float* y, int count) {
  y[threadIdx.x] = count;  // here
}

__global__ void fill_below(float* y, int count) {
  if (threadIdx.x < count) y[threadIdx.x] = 1;  // here
}

__global__ void scale_list(List* list) {
  list->items[threadIdx.x] = 2;
  list->items[threadIdx.x + 4] = 3;
}

__global__ void fill_first_row(float** rows) { rows[1][threadIdx.x] = 1; }

__global__ void double_rows(float* image, size_t step) {
  image[threadIdx.y * step + threadIdx.x] *= 2;  // here
}

// {"finds": ["out-of-bounds"], "says": ["gives `y` 64 bytes", "works on 64 elements", "sizeof(float)"]}
CASE(allocation_counted_in_elements) {
  float* y;
  cudaMalloc(&y, cured ? bytes : n);  // here
  Zeros x;
  twice<<<1, n>>>(x, y, n);
  cudaFree(y);
}

// {"finds": ["out-of-bounds"], "says": ["cudaMallocManaged", "sizeof(float)"]}
CASE(count_is_in_no_argument) {
  float* y;
  cudaMallocManaged(&y, cured ? bytes : n);  // here
  fill_all<<<1, n>>>(y);
  cudaDeviceSynchronize();
  cudaFree(y);
}

// {"finds": ["out-of-bounds"], "says": ["Test that the index is less than the length"]}
CASE(four_times_the_threads_and_no_test) {
  Zeros y;
  fill_some<<<1, cured ? n : 4 * n>>>(y, n);
}

// {"finds": ["out-of-bounds"], "says": ["Test that the index is less than the length"]}
CASE(right_size_and_four_times_the_threads) {
  Floats y;
  float mine[n] = {};
  cudaMemcpy(y, mine, bytes, in);
  fill_some<<<1, cured ? n : 4 * n>>>(y, 1);
}

// {"finds": ["out-of-bounds"], "says": ["is given 256, which is the size of `y` in bytes", "elements, 64"]}
CASE(kernel_is_given_the_size_in_bytes) {
  float* y;
  cudaMallocManaged(&y, bytes);
  for (int k = 0; k < n; ++k) y[k] = k;
  fill_below<<<1, 8 * n>>>(y, cured ? n : bytes);
  cudaDeviceSynchronize();
  cudaFree(y);
}

// {"finds": ["out-of-bounds"], "says": ["cudaMalloc counts in bytes"]}
CASE(host_buffer_has_all_the_elements) {
  float *y, mine[n] = {};
  cudaMalloc(&y, cured ? bytes : n);  // here
  cudaMemcpy(y, mine, cured ? bytes : n, in);
  fill_all<<<1, n>>>(y);
  cudaFree(y);
}

// {"finds": ["api-error"], "says": ["`list[0].items` is a pointer to the host's memory", "also explains"]}
CASE(struct_holds_host_pointer) {
  Zeros items;
  List mine{8, cured ? items.cells : data}, *list;
  cudaMalloc(&list, sizeof mine);
  cudaMemcpy(list, &mine, sizeof mine, in);  // here
  scale_list<<<1, 4>>>(list);
  cudaFree(list);
}

// {"finds": ["api-error"], "says": ["`rows[1]` is a pointer to the host's memory"]}
CASE(rows_stay_on_the_host) {
  Zeros second;
  float *mine[2] = {data, cured ? second.cells : data + n}, **rows;
  cudaMalloc(&rows, sizeof mine);
  cudaMemcpy(rows, mine, sizeof mine, in);  // here
  fill_first_row<<<1, 4>>>(rows);
  cudaFree(rows);
}

void double_pitched(size_t (*step_of)(size_t pitch)) {
  float* image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, 16, 3);
  cudaMemcpy2D(image, pitch, data, 16, 16, 3, in);
  double_rows<<<1, dim3(4, 3)>>>(image, step_of != nullptr ? step_of(pitch) : pitch / sizeof(float));
  cudaMemcpy2D(data, 16, image, pitch, 16, 3, out);
  cudaFree(image);
}

size_t width_for(size_t) { return 4; }
size_t bytes_for(size_t pitch) { return pitch; }

// {"finds": ["uninitialized-read"], "says": ["rows were 16 bytes apart", "512 bytes apart", "row * pitch"]}
CASE(pitch_ignored) { double_pitched(cured ? nullptr : width_for); }

// {"finds": ["out-of-bounds"], "says": ["by 512 elements a row", "row * pitch"]}
CASE(pitch_taken_for_elements) { double_pitched(cured ? nullptr : bytes_for); }

int main(int argc, char** argv) { return run_case(argc, argv); }
