// How often each of the 26 letters occurs in a text.
//> all: --arg n=2^23 --arg text=between(2^23,97,122) --arg out=zeros(26)
//> global_bins: --grid 2^15 --block 256
//> shared_bins: --kernel interleaved --grid 2^15 --block 256
//> contiguous: --grid 256 --block 256
//> interleaved: --grid 1024 --block 256
__global__ void global_bins(const unsigned char* text, unsigned* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int letter = text[i] - 'a';
  if (letter >= 0 && letter < 26) atomicAdd(&out[letter], 1);
}

__global__ void contiguous(const unsigned char* text, unsigned* out, int n) {
  __shared__ unsigned bins[26];
  if (threadIdx.x < 26) bins[threadIdx.x] = 0;
  __syncthreads();
  int each = (n - 1) / (gridDim.x * blockDim.x) + 1;
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * each;
  for (int i = first; i < min(first + each, n); ++i) {
    int letter = text[i] - 'a';
    if (letter >= 0 && letter < 26) atomicAdd(&bins[letter], 1);
  }
  __syncthreads();
  if (threadIdx.x < 26) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

__global__ void interleaved(const unsigned char* text, unsigned* out, int n) {
  __shared__ unsigned bins[26];
  if (threadIdx.x < 26) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    int letter = text[i] - 'a';
    if (letter >= 0 && letter < 26) atomicAdd(&bins[letter], 1);
  }
  __syncthreads();
  if (threadIdx.x < 26) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
