// Moves n particles. Each has 12 floats, of which the first three are its place and the next its velocity.
//> all: --arg n=1500000 --arg dt=0.5 --arg data=ones(12*1500000) --grid 5860 --block 256
//> structs:
//> arrays:
//> far_apart:
//> wide_arrays: --grid 1465
struct Particle {
  float x, y, z, vx, vy, vz, others[6];
};

__device__ void advance(Particle& p, float dt) {
  p.x += p.vx * dt;
  p.y += p.vy * dt;
  p.z += p.vz * dt;
}

__global__ void structs(float* data, int n, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) advance(((Particle*)data)[i], dt);
}

__global__ void arrays(float* data, int n, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  for (int axis = 0; axis < 3; axis++) data[axis * n + i] += data[(axis + 3) * n + i] * dt;
}

// As when they are visited in the order of another key. 7919 is prime, so each is visited once.
__global__ void far_apart(float* data, int n, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) advance(((Particle*)data)[i * 7919LL % n], dt);
}

__global__ void wide_arrays(float* data, int n, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n / 4) return;
  for (int axis = 0; axis < 3; axis++) {
    float4* place = (float4*)(data + axis * n) + i;
    const float4 p = *place, v = ((float4*)(data + (axis + 3) * n))[i];
    *place = make_float4(p.x + v.x * dt, p.y + v.y * dt, p.z + v.z * dt, p.w + v.w * dt);
  }
}
