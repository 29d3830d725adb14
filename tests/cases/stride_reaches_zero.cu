// Halving downwards does.
// launch: --grid 1 --block 2 --arg y=zeros(2) --step-limit 200
// expect: {"errors": [], "buffers": {"y": [3, 3]}}
__global__ void rounds(int* y) {
  for (int stride = 4; stride > 0; stride = stride / 2) ++y[threadIdx.x];
}
