// __constant__ and __device__ variables, some of which start as pointers.
// launch: --grid 1 --block 1 --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg y=zeros(14)
// launch: --grid 1 --block 32 --arg y=zeros(32)
// launch: --grid 1 --block 65 --arg y=zeros(65)

struct Scale {
  short offset;
  double factor;
};

__constant__ float weights[2][3] = {{0.25f, 0.5f, -1}, {2}};
__constant__ Scale scale = {-7, 1.5};
__device__ int table[5] = {3, 1, 4, 1, 5};
__device__ int* middle = &table[2];
__device__ const char* word = "warp";
__device__ long long notes[65];

__global__ void module_variables(double* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  notes[i] += middle[i % 5 - 2] + word[i % 5];
  y[i] = weights[i % 2][i % 3] * scale.factor + scale.offset + notes[i];
}
