// Negative elements get no result.
// launch: --grid 1 --block 4 --arg x=[1,-2,3,-4] --arg y=uninit(4)
// twin: output_written_on_both_paths
// expect: {"errors": [], "others": ["unwritten-output"], "buffers": {"y": [1, null, 3, null]}, "says": ["every path"]}
__global__ void rectify(const int* x, int* y) {
  const int v = x[threadIdx.x];
  if (v > 0) y[threadIdx.x] = v;
}
