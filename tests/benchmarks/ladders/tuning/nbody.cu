// The acceleration of each of n bodies, which are stored as x, y, z and mass.
//> all: --arg n=8192 --arg body=fractions(4*8192) --arg out=zeros(3*8192) --grid 32 --block 256
//> divided: --kernel direct<float>
//> doubles: --kernel direct<double>
//> tiled:
//> split: --grid 64,16 --block 128
template <typename T>
__global__ void direct(const float* body, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  T ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; ++j) {
    T dx = body[4 * j] - body[4 * i], dy = body[4 * j + 1] - body[4 * i + 1];
    T dz = body[4 * j + 2] - body[4 * i + 2];
    T distance = sqrt(dx * dx + dy * dy + dz * dz + T(0.01));
    T pull = body[4 * j + 3] / (distance * distance * distance);
    ax += dx * pull, ay += dy * pull, az += dz * pull;
  }
  out[3 * i] = ax, out[3 * i + 1] = ay, out[3 * i + 2] = az;
}

__device__ void attract(float4 me, float4 other, float3& a) {
  float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
  float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
  float pull = other.w * inverse * inverse * inverse;
  a.x += dx * pull, a.y += dy * pull, a.z += dz * pull;
}

__global__ void tiled(const float* body, float* out, int n) {
  __shared__ float4 tile[256];
  const float4* bodies = (const float4*)body;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 me = bodies[i];
  float3 a = {0, 0, 0};
  for (int first = 0; first < n; first += 256) {
    tile[threadIdx.x] = bodies[first + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < 256; ++j) attract(me, tile[j], a);
    __syncthreads();
  }
  out[3 * i] = a.x, out[3 * i + 1] = a.y, out[3 * i + 2] = a.z;
}

__global__ void split(const float* body, float* out, int n) {
  const float4* bodies = (const float4*)body;
  int i = blockIdx.x * blockDim.x + threadIdx.x, share = n / gridDim.y;
  float4 me = bodies[i];
  float3 a = {0, 0, 0};
  for (int j = blockIdx.y * share; j < (blockIdx.y + 1) * share; ++j) attract(me, bodies[j], a);
  atomicAdd(&out[3 * i], a.x);
  atomicAdd(&out[3 * i + 1], a.y);
  atomicAdd(&out[3 * i + 2], a.z);
}
