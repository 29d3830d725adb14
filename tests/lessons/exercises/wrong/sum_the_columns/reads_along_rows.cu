__global__ void column_sums(const int* table, int* sums,
                            int width, int height) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  if (col >= width) return;
  int sum = 0;
  for (int row = 0; row < height; ++row)
    sum += table[col * height + row];
  sums[col] = sum;
}
