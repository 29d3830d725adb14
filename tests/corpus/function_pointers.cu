// Calls through pointers, from a table and from a local choice.
// launch: --grid 1 --block 1 --arg x=random(1,11) --arg y=zeros(2)
// launch: --grid 2 --block 7 --arg x=random(14,11) --arg y=zeros(28)
// launch: --grid 1 --block 32 --arg x=random(32,11) --arg y=zeros(64)
// launch: --grid 1 --block 65 --arg x=random(65,11) --arg y=zeros(130)

__device__ float plus(float a, float b) { return a + b; }
__device__ float times(float a, float b) { return a * b; }
__device__ float larger(float a, float b) { return a > b ? a : b; }

using Operation = float (*)(float, float);
__device__ Operation operations[] = {plus, times, larger};

__global__ void function_pointers(const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[2 * i] = operations[i % 3](x[i], i);
  const Operation chosen = x[i] > 4 ? plus : times;
  y[2 * i + 1] = chosen(x[i], 0.5f);
}
