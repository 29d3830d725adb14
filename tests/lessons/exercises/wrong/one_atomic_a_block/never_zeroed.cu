__global__ void sum(const int* x, int* total, int n) {
  __shared__ int ours;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&ours, x[i]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, ours);
}
