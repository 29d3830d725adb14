// A float may be divided by zero, and so may an integer on a path that nobody takes.
// launch: --block 2 --arg sum=[6,6] --arg count=[2,0] --arg mean=uninit(2) --arg ratio=uninit(2)
// expect: {"errors": [], "buffers": {"mean": [3, 0]}}
template <int Parts>
__device__ int share(int whole) {
  if (whole < 0) return whole / Parts;
  return whole;
}
__global__ void means(const int* sum, const int* count, int* mean, float* ratio) {
  const int i = threadIdx.x;
  mean[i] = count[i] == 0 ? 0 : share<0>(sum[i]) / count[i];
  ratio[i] = fminf(sum[i] / static_cast<float>(count[i]), 100);
}
