// A polynomial of 40 terms at each of n points.
//> all: --arg n=4194304 --arg x=fractions(4194304) --arg out=zeros(4194304) --grid 16384 --block 256
//> with_powf: --arg c=fractions(40,3) --arg terms=40
//> doubles: --kernel horner<double> --arg c=fractions(40,3) --arg terms=40
//> floats: --kernel horner<float> --arg c=fractions(40,3) --arg terms=40
//> in_constant: --arg coefficients=fractions(40,3)
//> few_blocks: --kernel in_constant --arg coefficients=fractions(40,3) --grid 20
__constant__ float coefficients[40];

__global__ void with_powf(const float* x, const float* c, float* out, int n, int terms) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float y = c[0];
  for (int k = 1; k < terms; k++) y += c[k] * powf(x[i], k);
  out[i] = y;
}

template <class T>
__global__ void horner(const float* x, const float* c, float* out, int n, int terms) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  T y = 0;
  for (int k = terms - 1; k >= 0; k--) y = y * x[i] + c[k];
  out[i] = y;
}

__global__ void in_constant(const float* x, float* out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    float y = 0.0f;
    for (int k = 39; k >= 0; k--) y = y * x[i] + coefficients[k];
    out[i] = y;
  }
}
