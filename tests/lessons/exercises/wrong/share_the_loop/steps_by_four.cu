__global__ void add(const int* a, const int* b, int* c, int n) {
  for (int i = threadIdx.x; i < n; i += 4)
    c[i] = a[i] + b[i];
}
