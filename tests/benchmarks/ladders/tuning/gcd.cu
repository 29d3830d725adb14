// The greatest common divisor of each pair.
//> all: --arg p=between(2^22,1,10^9,1) --arg q=between(2^22,1,10^9,2) --arg out=zeros(2^22) --grid 2^13 --block 512
//> euclid: --kernel euclid<unsigned>
//> euclid_64: --kernel euclid<size_t>
//> with_fmod:
//> stein:
template <typename T>
__global__ void euclid(const T* p, const T* q, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  T a = p[i], b = q[i];
  while (b != 0) {
    const T rest = a % b;
    a = b;
    b = rest;
  }
  out[i] = a;
}

__global__ void with_fmod(const unsigned* p, const unsigned* q, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  double a = p[i], b = q[i];
  while (b > 0.5) {
    const double rest = fmod(a, b);
    a = b;
    b = rest;
  }
  out[i] = a;
}

__global__ void stein(const unsigned* p, const unsigned* q, int* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned a = p[i], b = q[i];
  int twos = 0;
  while (a != b) {
    if (a % 2 == 0 && b % 2 == 0) {
      a /= 2, b /= 2, twos++;
    } else if (a % 2 == 0) {
      a /= 2;
    } else if (b % 2 == 0) {
      b /= 2;
    } else if (a > b) {
      a -= b;
    } else {
      b -= a;
    }
  }
  out[i] = a << twos;
}
