__global__ void add(const int* a, const int* b, int* c, int n) {
  if (threadIdx.x > 0) return;
  for (int i = 0; i < n; ++i)
    c[i] = a[i] + b[i];
}
