// Structs by value, one with an array that is indexed at run time, and one with a pointer.
// launch: --grid 1 --block 1 --arg box.low=2 --arg box.high=6.5 --arg box.shift=-3 --arg taps.weight[0]=1 --arg taps.weight[1]=-2 --arg taps.weight[2]=0.5 --arg input.data=random(1,13) --arg input.length=1 --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg box.low=2 --arg box.high=6.5 --arg box.shift=-3 --arg taps.weight[0]=1 --arg taps.weight[1]=-2 --arg taps.weight[2]=0.5 --arg input.data=random(14,13) --arg input.length=14 --arg y=zeros(14)
// launch: --grid 1 --block 32 --arg box.low=2 --arg box.high=6.5 --arg box.shift=-3 --arg taps.weight[0]=1 --arg taps.weight[1]=-2 --arg taps.weight[2]=0.5 --arg input.data=random(32,13) --arg input.length=32 --arg y=zeros(32)
// launch: --grid 1 --block 65 --arg box.low=2 --arg box.high=6.5 --arg box.shift=-3 --arg taps.weight[0]=1 --arg taps.weight[1]=-2 --arg taps.weight[2]=0.5 --arg input.data=random(65,13) --arg input.length=65 --arg y=zeros(65)

struct Box {
  float low;
  double high;
  short shift;
};

struct Taps {
  float weight[3];
};

struct View {
  const float* data;
  int length;
};

__device__ float clamp_to(const Box& box, float value) {
  return value < box.low ? box.low : value > box.high ? box.high : value;
}

__global__ void struct_arguments(Box box, Taps taps, View input, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  box.low += i % 2;  // Each thread has a copy of its own.
  float sum = box.shift;
  for (int k = 0; k < 3; ++k) sum += taps.weight[k] * clamp_to(box, input.data[(i + k) % input.length]);
  y[i] = sum;
}
