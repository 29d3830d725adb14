__global__ void swap_them(int* a, int* b) {
  *a = *b;
  *b = *a;
}
