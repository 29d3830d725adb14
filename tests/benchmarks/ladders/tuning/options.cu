// The mean Black-Scholes price of each call option, over 16 volatilities.
//> all: --arg n=2000000 --arg spot=between(2000000,20,30,1,16) --arg years=between(2000000,1,5,2,4) --arg out=zeros(2000000)
//> doubles: --kernel price<double> --grid 15625 --block 128
//> floats: --kernel price<float> --grid 15625 --block 128
//> blocks_of_10: --kernel price<float> --grid 200000 --block 10
//> fast_math: --grid 15625 --block 128
template <typename T>
__global__ void price(const float* spot, const float* years, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const T s = spot[i], t = years[i], strike = 25, rate = 0.02;
  T total = 0;
  for (int k = 0; k < 16; k++) {
    const T v = T(0.1) + T(0.02) * k;
    const T d1 = (log(s / strike) + (rate + v * v / 2) * t) / (v * sqrt(t)), d2 = d1 - v * sqrt(t);
    total += s * erfc(-d1 / sqrt(T(2))) / 2 - strike * exp(-rate * t) * erfc(-d2 / sqrt(T(2))) / 2;
  }
  out[i] = total / 16;
}

__device__ float normal_below(float d) {
  const float k = __fdividef(1.0f, 1.0f + 0.2316419f * fabsf(d));
  const float tail = 0.39894228f * __expf(-0.5f * d * d) * k *
                     (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
  return d > 0.0f ? 1.0f - tail : tail;
}

__global__ void fast_math(const float* spot, const float* years, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float s = spot[i], t = years[i], root = t * rsqrtf(t);
  float total = 0.0f;
  for (int k = 0; k < 16; k++) {
    const float v = 0.1f + 0.02f * k;
    const float d1 = __fdividef(__logf(s * 0.04f) + (0.02f + 0.5f * v * v) * t, v * root);
    total += s * normal_below(d1) - 25.0f * __expf(-0.02f * t) * normal_below(d1 - v * root);
  }
  out[i] = total / 16;
}
