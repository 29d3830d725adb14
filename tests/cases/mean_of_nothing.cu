// The second group is empty.
// launch: --block 2 --arg sum=[6,6] --arg count=[2,0] --arg mean=uninit(2)
// twin: mean_of_nothing_tested
// expect: {"errors": ["division-by-zero"], "says": ["Thread 1 divides an integer by zero"]}
__global__ void means(const int* sum, const int* count, int* mean) {
  const int i = threadIdx.x;
  mean[i] = sum[i] / count[i];
}
