// A sparse matrix with 32 entries a row, times a vector.
//> all: --arg column=between(2^22,0,2^17-1) --arg value=fractions(2^22) --arg x=ones(2^17) --arg out=zeros(2^17) --arg rows=2^17
//> csr_scalar: --arg start=iota(2^17+1,0,32) --grid 512 --block 256
//> csr_vector: --arg start=iota(2^17+1,0,32) --grid 2^14 --block 256
//> coo: --arg width=32 --grid 2^14 --block 256
__global__ void csr_scalar(const int* start, const int* column, const float* value, const float* x,
                           float* out, int rows) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int k = start[row]; k < start[row + 1]; ++k) sum += value[k] * x[column[k]];
  out[row] = sum;
}

__global__ void csr_vector(const int* start, const int* column, const float* value, const float* x,
                           float* out, int rows) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  if (row >= rows) return;
  float sum = 0;
  for (int k = start[row] + lane; k < start[row + 1]; k += 32) sum += value[k] * x[column[k]];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
  if (lane == 0) out[row] = sum;
}

__global__ void coo(const int* column, const float* value, const float* x, float* out, int rows, int width) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < rows * width) atomicAdd(&out[k / width], value[k] * x[column[k]]);
}
