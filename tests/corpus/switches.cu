// Dense and sparse switches, with cases that fall through.
// launch: --grid 1 --block 1 --arg x=random(1,18) --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,18) --arg y=zeros(14)
// launch: --grid 1 --block 32 --arg x=random(32,18) --arg y=zeros(32)
// launch: --grid 1 --block 65 --arg x=random(65,18) --arg y=zeros(65)
// launch: --grid 1 --block 128 --arg x=random(128,18) --arg y=zeros(128)

enum class Size : char { small, medium, large };

__global__ void switches(const int* x, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int value = i;
  switch (x[i]) {
    case 0: value += 1; break;
    case 1: value *= 2; [[fallthrough]];
    case 2: value -= 3; break;
    case 3:
    case 4: value = -value; break;
    case 5: return;
    case 6: value <<= 2; break;
    case 7: value ^= 9; [[fallthrough]];
    default: value += 100;
  }
  switch (i * 1000) {
    case 0: value += 7; break;
    case 31000: value += 8; break;
    case 64000: value += 9; break;
  }
  switch (static_cast<Size>(i % 3)) {
    case Size::small: y[i] = value; break;
    case Size::medium: y[i] = 2 * value; break;
    case Size::large: y[i] = 3 * value; break;
  }
}
