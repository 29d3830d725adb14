// The maximum is not subtracted, so expf overflows.
// launch: --block 4 --arg n=4 --arg x=fill(4,100) --arg p=uninit(4)
// twin: softmax_shifted
// expect: {"errors": [], "others": ["not-finite"], "says": ["an infinity", "`x[0]` = 100", "ends as nan"]}
__global__ void softmax(const float* x, float* p, int n) {
  float top = 0;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += expf(x[i] - top);
  p[threadIdx.x] = expf(x[threadIdx.x] - top) / sum;
}
