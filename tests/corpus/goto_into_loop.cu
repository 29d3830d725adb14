// A loop with two ways in.
// launch: --grid 1 --block 1 --arg x=random(1,20) --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,20) --arg y=zeros(14)
// launch: --grid 1 --block 32 --arg x=random(32,20) --arg y=zeros(32)
// launch: --grid 1 --block 65 --arg x=random(65,20) --arg y=zeros(65)

__global__ void goto_into_loop(const int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int left = x[i] % 4;
  int sum = 1;
  if (i % 2 == 1) goto middle;
  while (left > 0) {
    sum *= 3;
  middle:
    sum += left--;
  }
  y[i] = sum;
}
