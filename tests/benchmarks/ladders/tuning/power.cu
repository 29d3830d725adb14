// x to the power of 100, modulo 10007.
//> all: --arg x=between(2^21,1,10006) --arg modulus=10007 --arg out=zeros(2^21) --grid 2^13 --block 256
//> long_division: --kernel repeated<long>
//> int_division: --kernel repeated<int>
//> constant_modulus:
template <typename T>
__global__ void repeated(const int* x, int* out, T modulus) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T result = 1;
  for (int k = 0; k < 100; ++k) result = result * x[i] % modulus;
  out[i] = result;
}

__global__ void constant_modulus(const int* x, int* out, int modulus) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned result = 1;
  for (int k = 0; k < 100; ++k) result = result * x[i] % 10007u;
  if (modulus == 10007) out[i] = result;
}
