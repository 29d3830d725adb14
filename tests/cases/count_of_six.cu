// A count by if and else, in two blocks whose trees drop cells.
// launch: --grid 2 --block 6 --arg x=[1,-2,3,4,-5,6,1,1,-1,1,1,1] --arg count=zeros(1)
// expect: {"errors": [], "others": ["lost-input"], "says": ["4 of the 12"]}
__global__ void positives(const int* x, int* count) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  if (x[blockIdx.x * blockDim.x + t] > 0) {
    cell[t] = 1;
  } else {
    cell[t] = 0;
  }
  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride) cell[t] += cell[t + stride];
  }
  if (t == 0) atomicAdd(count, cell[0]);
}
