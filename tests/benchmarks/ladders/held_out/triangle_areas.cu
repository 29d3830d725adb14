// The area of each triangle of a mesh whose corners are in no order. A vertex is x, y, z and a spare float.
//> all: --arg corners=between(6291456,0,1048575) --arg vertices=fractions(4194304) --arg out=zeros(2097152)
//> three_launches: triangle_areas_steps.json
//> with_pow: --arg n=2097152 --grid 8192 --block 256
//> few_warps: --kernel cross_product --arg n=2097152 --grid 66 --block 64
//> cross_product: --arg n=2097152 --grid 8192 --block 256
__device__ float area(float4 a, float4 b, float4 c) {
  const float3 u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
  const float x = u.y * v.z - u.z * v.y, y = u.z * v.x - u.x * v.z, z = u.x * v.y - u.y * v.x;
  return 0.5f * sqrtf(x * x + y * y + z * z);
}

__global__ void fetch(const int* corners, const float* vertices, float* places) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  places[i] = vertices[corners[i / 3] * 4 + i % 3];
}

__global__ void square_doubled(const float* places, float* out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  const float* p = places + t * 9;
  float total = 0.0f;
  for (int k = 0; k < 3; k++) {
    const int l = (k + 1) % 3;
    const float part = (p[3 + k] - p[k]) * (p[6 + l] - p[l]) - (p[3 + l] - p[l]) * (p[6 + k] - p[k]);
    total += part * part;
  }
  out[t] = total;
}

__global__ void half_root(float* out) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t] = sqrtf(out[t]) / 2;
}

__global__ void with_pow(const int* corners, const float* vertices, float* out, int n) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= n) return;
  double sides[3];
  for (int k = 0; k < 3; k++) {
    const float *p = vertices + corners[3 * t + k] * 4, *q = vertices + corners[3 * t + (k + 1) % 3] * 4;
    sides[k] = sqrt(pow(1.0 * p[0] - q[0], 2.0) + pow(1.0 * p[1] - q[1], 2.0) + pow(1.0 * p[2] - q[2], 2.0));
  }
  const double s = (sides[0] + sides[1] + sides[2]) / 2;
  out[t] = sqrt(fmax(s * (s - sides[0]) * (s - sides[1]) * (s - sides[2]), 0.0));
}

__global__ void cross_product(const int* corners, const float* vertices, float* out, int n) {
  const float4* v = reinterpret_cast<const float4*>(vertices);
  for (int t = blockIdx.x * blockDim.x + threadIdx.x; t < n; t += blockDim.x * gridDim.x)
    out[t] = area(v[corners[3 * t]], v[corners[3 * t + 1]], v[corners[3 * t + 2]]);
}
