__global__ void dot_product(const int* a, const int* b,
                            int* dot, int n) {
  __shared__ int share[32];
  int t = threadIdx.x;
  int mine = 0;
  for (int i = t; i < n; i += 32) mine += a[i] * b[i];
  share[t] = mine;
  if (t == 0) {
    int sum = 0;
    for (int k = 0; k < 32; ++k) sum += share[k];
    *dot = sum;
  }
}
