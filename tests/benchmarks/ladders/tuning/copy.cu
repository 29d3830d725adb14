// Moves 2^22 floats, in different patterns.
//> all: --arg in=ones(2^24) --grid 2^14 --block 256
//> dense: --kernel strided_read --arg stride=1 --arg to=zeros(2^22)
//> strided_read: --arg stride=4 --arg to=zeros(2^22)
//> strided_write: --arg stride=8 --arg to=zeros(2^25)
//> gather: --arg index=between(2^22,0,2^24-1) --arg to=zeros(2^22)
//> scatter: --arg index=between(2^22,0,2^24-1) --arg to=zeros(2^24)
__global__ void strided_read(const float* in, float* to, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = in[i * stride];
}

__global__ void strided_write(const float* in, float* to, int stride) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i * stride] = in[i];
}

__global__ void gather(const float* in, const int* index, float* to) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = in[index[i]];
}

// Where two threads pick one element, they write the same value.
__global__ void scatter(const float* in, const int* index, float* to) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[index[i]] = in[i];
}
