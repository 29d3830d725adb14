// A loop runs one past a thread's own array.
// launch: --grid 1 --block 2 --arg y=uninit(2)
// twin: tables_within_bounds
// expect: {"errors": ["out-of-bounds"], "says": ["own[3]"]}
__constant__ int weight[3] = {1, 2, 3};
__global__ void weigh(int* y) {
  int own[3];
  for (int k = 0; k <= 3; ++k) own[k] = threadIdx.x;
  int sum = 0;
  for (int k = 0; k < 3; ++k) sum += own[k];
  for (int k = 0; k < 3; ++k) sum += weight[k];
  y[threadIdx.x] = sum;
}
