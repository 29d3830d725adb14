// No argument of expf is above 0.
// launch: --block 4 --arg n=4 --arg x=fill(4,100) --arg p=uninit(4)
// expect: {"errors": [], "buffers": {"p": [0.25, 0.25, 0.25, 0.25]}}
__global__ void softmax(const float* x, float* p, int n) {
  float top = -INFINITY;
  for (int i = 0; i < n; ++i) top = fmaxf(top, x[i]);
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += expf(x[i] - top);
  p[threadIdx.x] = expf(x[threadIdx.x] - top) / sum;
}
