__global__ void swap_them(int* a, int* b) {
  int* kept = a;
  a = b;
  b = kept;
}
