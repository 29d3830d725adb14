__global__ void settle(const float* payments, float* balance,
                       int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = balance[i];
  for (int k = 199; k >= 0; --k) sum += payments[k * n + i];
  balance[i] = sum;
}
