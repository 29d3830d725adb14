// The block that draws the last ticket sums what the others left.
// launch: --grid 5 --block 1 --arg x=random(5,5) --arg partial=zeros(5) --arg total=zeros(1)
// launch: --grid 4 --block 7 --arg x=random(28,5) --arg partial=zeros(4) --arg total=zeros(1)
// launch: --grid 3 --block 65 --arg x=random(195,5) --arg partial=zeros(3) --arg total=zeros(1)
// order-dependent

__device__ unsigned tickets = 0;

__global__ void last_block(const int* x, int* partial, int* total) {
  __shared__ int sum;
  __shared__ bool is_last;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  atomicAdd(&sum, x[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = sum;
    __threadfence();
    is_last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return;
  for (int block = threadIdx.x; block < gridDim.x; block += blockDim.x) atomicAdd(total, partial[block]);
}
