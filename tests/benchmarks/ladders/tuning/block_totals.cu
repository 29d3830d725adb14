// The total of each block's elements, gathered with atomics in shared memory.
//> all: --arg x=random(2^22) --arg out=zeros(2^14) --grid 2^14 --block 256
//> one_float: --kernel totals<float,1>
//> eight_floats: --kernel totals<float,8>
//> eight_ints: --kernel totals<int,8>
template <typename T, int COPIES>
__global__ void totals(const int* x, int* out) {
  __shared__ T total[COPIES];
  if (threadIdx.x < COPIES) total[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&total[threadIdx.x % COPIES], T(x[blockIdx.x * blockDim.x + threadIdx.x]));
  __syncthreads();
  if (threadIdx.x != 0) return;
  T sum = 0;
  for (int k = 0; k < COPIES; ++k) sum += total[k];
  out[blockIdx.x] = sum;
}
