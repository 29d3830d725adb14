// Neighbouring lanes read words that lie `stride` apart.
__global__ void bank_stride(int stride, int n, int* sums) {
  __shared__ int word[1024];
  const int t = threadIdx.x;
  for (int k = t; k < 1024; k += blockDim.x) word[k] = k;
  __syncthreads();

  int sum = 0;
  for (int round = 0; round < n; ++round)
    sum += word[(t * stride + round) & 1023];
  sums[blockIdx.x * blockDim.x + t] = sum;
}
