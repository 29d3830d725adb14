// Calls that fail or do less than was meant, and how a program ends.
#include <cassert>

#include "cases.cuh"

__global__ void greet() { printf("hello\n"); }

// {"finds": ["api-error"], "says": ["`twice<<<1, 2048>>>` never runs", "Nothing checks", "cudaGetLastError"]}
CASE(block_too_large) {
  Zeros x;
  Floats y, z;
  twice<<<1, cured ? n : 2048>>>(x, y, n);  // here
  cudaDeviceSynchronize();
  twice<<<1, n>>>(y, z, n);
  cudaMemcpy(data, y, bytes, out);
}

// {"finds": ["api-error"], "says": ["learns of it on line", "Round the number of blocks up"]}
CASE(no_blocks_and_checked) {
  Zeros x, y;
  twice<<<(cured ? n + 127 : n) / 128, 128>>>(x, y, n);  // here
  cudaGetLastError();
}

// {"finds": ["api-error"], "says": ["writes 256 bytes, but `d_x` has only 64", "for the allocation too"]}
CASE(allocation_in_elements) {
  float* d_x;
  Floats y;
  cudaMalloc(&d_x, cured ? bytes : n);
  cudaMemcpy(d_x, data, bytes, in);  // here
  twice<<<1, n>>>(d_x, y, n);
  cudaFree(d_x);
}

// {"finds": ["api-error"], "says": ["writes 256 bytes, but the host's buffer has only 64"]}
CASE(host_buffer_in_elements) {
  Zeros x;
  void* host = malloc(cured ? bytes : n);
  cudaMemcpy(host, x, bytes, out);  // here
}

// {"finds": ["uninitialized-read"], "says": ["only 64 of the 256 bytes of `d_x`", "x[16]", "sizeof(float)"]}
CASE(copy_in_elements) {
  float* d_x;
  Floats y;
  cudaMalloc((void**)&d_x, bytes);
  cudaMemcpy(d_x, data, cured ? n * sizeof(float) : n, in);  // here
  twice<<<1, n>>>(d_x, y, n);
  twice<<<2, n / 2>>>(d_x, y, n);
  cudaFree(d_x);
}

// {"finds": ["unwritten-output"], "says": ["16 of its 64 elements", "never reaches the host"]}
CASE(copy_back_in_elements) {
  Zeros x;
  Floats y;
  twice<<<1, n>>>(x, y, n);
  if (cured) cudaMemcpy(data, y, n * sizeof(float), out);
  if (!cured) cudaMemcpy(data, y, n, out);  // here
  printf("%f\n", data[n - 1]);
}

// {"finds": ["api-error"], "says": ["is told cudaMemcpyDeviceToHost", "say cudaMemcpyHostToDevice"]}
CASE(wrong_direction) {
  Floats x, y;
  cudaMemcpy(x, data, bytes, cured ? in : out);  // here
  twice<<<1, n>>>(x, y, n);
}

// {"finds": ["api-error"], "says": ["the host's memory as `y`", "illegal access"]}
CASE(host_pointer_to_kernel) {
  Zeros x;
  Floats y;
  twice<<<1, n>>>(x, cured ? y.cells : data, n);  // here
  cudaMemcpy(data, y, bytes, out);
}

struct Mirrored {
  float* host;
  float* device;
};

__global__ void clear(Mirrored both) { both.device[threadIdx.x] = 0; }

// {"finds": []}
CASE(host_pointer_never_followed) {
  Floats x;
  clear<<<1, n>>>({data, x});
}

// {"finds": ["api-error"], "says": ["is given `d_x` as `x`, which was freed on line"]}
CASE(launch_after_free) {
  float* d_x;
  Floats y;
  cudaMalloc(&d_x, bytes);
  cudaMemset(d_x, 0, bytes);
  if (!cured) cudaFree(d_x);
  twice<<<1, n>>>(d_x, y, n);  // here
  if (cured) cudaFree(d_x);
}

// {"finds": ["api-error"], "says": ["is given the 256 bytes allocated at line", "which was freed"]}
CASE(copy_after_free) {
  float* cells[1];
  cudaMalloc(cells, bytes);
  cudaMemset(cells[0], 0, bytes);
  if (!cured) cudaFree(cells[0]);
  cudaMemcpy(data, cells[0], bytes, out);  // here
  if (cured) cudaFree(cells[0]);
}

// {"finds": ["api-error"], "says": ["frees `d_x` a second time"]}
CASE(freed_twice) {
  float *d_x, *d_y;
  cudaMalloc(&d_x, bytes);
  cudaMalloc(&d_y, bytes);
  cudaFree(d_x);
  cudaFree(cured ? d_y : d_x);  // here
}

// {"finds": ["api-error"], "says": ["cudaFreeHost cannot free `d_x`"]}
CASE(freed_by_the_wrong_function) {
  float* d_x;
  cudaMalloc(&d_x, bytes);
  cured ? cudaFree(d_x) : cudaFreeHost(d_x);  // here
}

// {"finds": ["api-error"], "says": ["destroyed or never created"]}
CASE(stream_destroyed) {
  Stream stream;
  if (!cured) cudaStreamDestroy(stream);
  for (int k = 0; k < 3; ++k) cudaStreamSynchronize(stream);  // here
}

// {"finds": ["api-error"], "says": ["cudaErrorMemoryAllocation", "Ask for less"]}
CASE(out_of_memory) {
  float* d_x = nullptr;
  cudaMalloc(&d_x, cured ? bytes : -bytes);  // here
  cudaFree(d_x);
}

// {"finds": []}
CASE(copes_with_what_the_machine_lacks) {
  if (cudaSetDevice(99) != cudaSuccess) cudaSetDevice(0);
  if (cudaDeviceEnablePeerAccess(99, 0) != cudaSuccess) cudaGetLastError();
  cudaFuncSetAttribute(twice, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20);
  float* d_x;
  if (cudaMalloc(&d_x, size_t{1} << 50) == cudaSuccess) cudaFree(d_x);
  for (size_t size = ~size_t{0}; cudaMalloc(&d_x, size) != cudaSuccess;) size >>= 24;
  cudaFree(d_x);
}

// {"finds": ["api-error"], "says": ["cudaErrorMemoryAllocation", "So `twice` makes an illegal access"]}
CASE(goes_on_without_its_memory) {
  Floats y;
  float* d_x;
  cudaMalloc(&d_x, cured ? bytes : size_t{1} << 50);  // here
  cudaMemcpy(d_x, data, bytes, in);
  twice<<<1, n>>>(d_x, y, n);
  cudaFree(d_x);
}

// {"finds": ["api-error"], "says": ["only device 0"]}
CASE(stops_for_want_of_a_device) {
  if (cudaSetDevice(cured ? 0 : 99) != cudaSuccess) exit(1);  // here
}

__global__ void hoard(float* x) {
  float held[96];
#pragma unroll
  for (int k = 0; k < 96; ++k) held[k] = x[96 * threadIdx.x + k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < 96; ++k) x[96 * threadIdx.x + k] = held[95 - k];
}

// {"finds": ["api-error"], "says": ["registers, so an SM has enough for", "__launch_bounds__(1024)"]}
CASE(too_many_registers) {
  Zeros x(96 * 32);
  hoard<<<1, 1024>>>(x);  // here
  if (cured && cudaGetLastError() == cudaErrorLaunchOutOfResources) hoard<<<1, 32>>>(x);
}

// {"finds": ["leak"], "says": ["never frees `d_x` and `h_x`: 512 bytes in 2 allocations", "cudaFreeHost"]}
CASE(never_freed) {
  float *d_x, *h_x;
  cudaMalloc(&d_x, bytes);  // here
  cudaMallocHost(&h_x, bytes);
  if (cured) cudaDeviceReset();
}

// {"finds": []}
CASE(gives_up) {
  Floats x;
  exit(1);
}

// {"finds": ["crash"], "says": ["accesses `d_x`, which is the device's memory"]}
CASE(host_touches_device_memory) {
  float* d_x;
  cured ? cudaMallocManaged(&d_x, bytes) : cudaMalloc(&d_x, bytes);
  d_x[3] = 1;  // here
  cudaFree(d_x);
}

// {"finds": ["crash"], "says": ["reaches outside `page`"]}
CASE(host_overruns_pinned_memory) {
  float* page;
  cudaMallocHost(&page, 4096);
  page[cured ? 1023 : 4096] = 1;  // here
  cudaFreeHost(page);
}

// {"finds": ["crash"], "says": ["accesses `both`, which was freed on line"]}
CASE(host_touches_freed_memory) {
  float* both;
  cudaMallocManaged(&both, bytes);
  if (!cured) cudaFree(both);
  both[3] = 1;  // here
  cudaFree(both);
}

// {"finds": ["crash"], "says": ["crashes here, with a segmentation fault"]}
CASE(null_on_the_host) {
  Floats x;
  float* cells = cured ? data : nullptr;
  cells[3] = 1;  // here
}

// {"finds": ["unwritten-output"], "says": ["what it prints may never appear"]}
CASE(ends_before_printing) {
  greet<<<1, 1>>>();  // here
  if (cured) cudaDeviceSynchronize();
}

__global__ void insist(bool holds) {
  printf("hello\n");
  assert(holds);  // here
}

// {"finds": ["assert"]}
CASE(wait_reports_an_assert) {
  insist<<<1, 1>>>(cured);
  cudaDeviceSynchronize();
}

// {"finds": ["unwritten-output"], "says": ["copies only 8 of", "sizeof a pointer is 8"]}
CASE(size_of_a_pointer_copied_back) {
  Zeros x, y;
  float* result = new float[n];
  twice<<<1, n>>>(x, y, n);
  if (!cured) cudaMemcpy(result, y, sizeof(result), out);  // here
  if (cured) cudaMemcpy(result, y, bytes, out);
  printf("%f\n", result[2]);
}

// {"finds": ["unwritten-output"], "says": ["The size is in bytes"]}
CASE(count_in_a_variable_named_bytes) {
  Zeros x, y;
  const size_t result_bytes = n;
  twice<<<1, n>>>(x, y, n);
  if (!cured) cudaMemcpy(data, y, result_bytes, out);  // here
  if (cured) cudaMemcpy(data, y, bytes, out);
  printf("%f\n", data[n - 1]);
}

// {"finds": ["crash"], "says": ["accesses `second`, which is the device's memory", "free it with cudaFree"]}
CASE(device_memory_given_to_free) {
  float *first, *second;
  cudaMalloc(&first, bytes), cudaMalloc(&second, bytes);
  if (!cured) free(second);  // here
  cudaFree(first);
  cudaFree(second);
}

// {"finds": ["api-error"], "says": ["the pointer's address, with &"]}
CASE(allocation_with_no_address) {
  float* cells = nullptr;
  cudaMalloc(cured ? (void**)&cells : (void**)cells, bytes);  // here
  cudaFree(cells);
}

// {"finds": ["api-error"], "says": ["with no quotes"]}
CASE(symbol_in_quotes) {
  if (!cured) cudaMemcpyToSymbol("table", data, 4);  // here
}

int main(int argc, char** argv) { return run_case(argc, argv); }
