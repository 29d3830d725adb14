// A table-driven checksum, in the manner of a CRC, of each packet of 256 bytes.
//> all: --arg size=256 --arg data=between(16777216,0,255) --arg out=zeros(65536) --grid 256 --block 256
//> constant_table: --arg fixed=between(256,0,2^30,7)
//> global_table: --arg table=between(256,0,2^30,7)
//> shared_table: --arg table=between(256,0,2^30,7)
//> wide_loads: --arg table=between(256,0,2^30,7)
__constant__ unsigned fixed[256];

__device__ unsigned checksum(const unsigned char* packet, const unsigned* table, int size) {
  unsigned sum = ~0u;
  for (int k = 0; k < size; k++) sum = table[(sum ^ packet[k]) & 255] ^ sum >> 8;
  return sum;
}

__global__ void constant_table(const unsigned char* data, unsigned* out, int size) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  out[p] = checksum(data + p * size, fixed, size);
}

__global__ void global_table(const unsigned char* data, const unsigned* table, unsigned* out, int size) {
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  out[p] = checksum(data + p * size, table, size);
}

__global__ void shared_table(const unsigned char* data, const unsigned* table, unsigned* out, int size) {
  __shared__ unsigned copy[256];
  copy[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  out[p] = checksum(data + p * size, copy, size);
}

__global__ void wide_loads(const unsigned char* data, const unsigned* table, unsigned* out, int size) {
  __shared__ unsigned copy[256];
  copy[threadIdx.x] = table[threadIdx.x];
  __syncthreads();
  const int p = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = ~0u;
  for (int k = 0; k < size / 16; k++) {
    const uint4 v = reinterpret_cast<const uint4*>(data + p * size)[k];
    const unsigned words[4] = {v.x, v.y, v.z, v.w};
#pragma unroll
    for (int b = 0; b < 16; b++) sum = copy[(sum ^ words[b / 4] >> b % 4 * 8) & 255] ^ sum >> 8;
  }
  out[p] = sum;
}
