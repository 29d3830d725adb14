// Each thread sorts, copies and counts in arrays of its own.
// launch: --grid 1 --block 1 --arg x=random(5,17) --arg y=zeros(5)
// launch: --grid 2 --block 7 --arg x=random(70,17) --arg y=zeros(70)
// launch: --grid 1 --block 32 --arg x=random(160,17) --arg y=zeros(160)
// launch: --grid 1 --block 65 --arg x=random(325,17) --arg y=zeros(325)

__global__ void local_arrays(const int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sorted[5];
  memcpy(sorted, x + 5 * i, sizeof sorted);
  for (int k = 1; k < 5; ++k) {
    const int value = sorted[k];
    int place = k;
    for (; place > 0 && sorted[place - 1] > value; --place) sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  unsigned char counts[2][5];
  memset(counts, 0, sizeof counts);
  for (const int value : sorted) ++counts[value / 5][value % 5];
  for (int k = 0; k < 5; ++k) y[5 * i + k] = 100 * sorted[k] + 10 * counts[0][k] + counts[1][k];
}
