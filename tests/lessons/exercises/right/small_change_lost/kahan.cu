__global__ void settle(const float* payments, float* balance, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = balance[i], lost = 0;
  for (int k = 0; k < 200; ++k) {
    float payment = payments[k * n + i] - lost;
    float next = sum + payment;
    lost = (next - sum) - payment;
    sum = next;
  }
  balance[i] = sum;
}
