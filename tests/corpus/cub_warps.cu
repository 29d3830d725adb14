// CUB: reductions and scans within warps and parts of warps.
// launch: --grid 1 --block 32 --arg x=random(32,29) --arg y=zeros(96)
// launch: --grid 1 --block 128 --arg x=random(128,29) --arg y=zeros(384)

#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

__global__ void cub_warps(const int* x, double* y) {
  __shared__ cub::WarpReduce<double>::TempStorage whole[4];
  __shared__ cub::WarpReduce<int, 8>::TempStorage eighths[16];
  __shared__ cub::WarpScan<float>::TempStorage scans[4];
  const int t = threadIdx.x;
  const double sum = cub::WarpReduce<double>(whole[t / 32]).Sum(x[t] / 4.0);
  const int part = cub::WarpReduce<int, 8>(eighths[t / 8]).Sum(x[t]);
  float running = 0;
  cub::WarpScan<float>(scans[t / 32]).InclusiveSum(x[t], running);
  if (t % 32 == 0) y[3 * t] = sum;
  if (t % 8 == 0) y[3 * t + 1] = part;
  y[3 * t + 2] = running;
}
