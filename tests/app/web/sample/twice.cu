__global__ void twice(const int* x, int* y, int* last, int n) {
  int i = threadIdx.x;
  if (i < n) y[i] = 2 * x[i];
  *last = i;  // </script><!-- a race
}
