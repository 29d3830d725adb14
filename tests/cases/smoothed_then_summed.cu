// A stencil's windows overlap, and a later launch adds them all.
// expect: {"errors": [], "buffers": {"total": [18]}}
__global__ void smooth(const int* x, int* y) {
  int window = 0;
  for (int k = 0; k < 3; ++k) window += x[threadIdx.x + k];
  y[threadIdx.x] = window;
}
__global__ void sum(const int* y, int* total) { atomicAdd(total, y[threadIdx.x]); }
