// Loops whose lengths differ by thread, left by break, continue and goto.
// launch: --grid 1 --block 1 --arg x=random(1,19) --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,19) --arg y=zeros(14)
// launch: --grid 1 --block 32 --arg x=random(32,19) --arg y=zeros(32)
// launch: --grid 1 --block 65 --arg x=random(65,19) --arg y=zeros(65)
// launch: --grid 1 --block 128 --arg x=random(128,19) --arg y=zeros(128)

__global__ void loops(const int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int k = 0; k < x[i]; ++k) {
    if (k % 3 == 1) continue;
    if (k + i % 4 > 8) break;
    sum += k;
  }
  int digits = i;
  do {
    sum += digits % 4;
  } while ((digits /= 4) != 0);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) {
      if (row * column == x[i] || (i % 7 == 0 && column > row)) goto found;
      ++sum;
    }
  }
  sum = -sum;
found:
  if (sum > 12) {
    sum -= 5;
    goto found;
  }
  y[i] = sum;
}
