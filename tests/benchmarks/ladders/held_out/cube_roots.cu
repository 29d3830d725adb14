// The cube root of 1 more than each of n numbers, by 20 of Newton's steps or from the library.
//> all: --arg n=4194304 --arg x=between(4194304,0,200) --arg out=zeros(4194304) --grid 16384 --block 256
//> double_steps: --kernel newton<double> --arg steps=20
//> float_steps: --kernel newton<float> --arg steps=20
//> until_settled: --arg steps=20
//> library:
template <class T>
__global__ void newton(const float* x, float* out, int n, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const T a = x[i] + 1.0f;
  T root = a;
  for (int s = 0; s < steps; s++) root = (2 * root + a / (root * root)) / 3;
  out[i] = root;
}

__global__ void until_settled(const float* x, float* out, int n, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float a = x[i] + 1.0f;
  float root = a;
  for (int s = 0; s < steps; s++) {
    const float change = (root - __fdividef(a, root * root)) * (1.0f / 3.0f);
    root -= change;
    if (fabsf(change) < 1e-4f) break;
  }
  out[i] = root;
}

__global__ void library(const float* x, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = cbrtf(x[i] + 1.0f);
}
