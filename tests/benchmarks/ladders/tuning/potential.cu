// The potential of 1000 charges at each point of an n x n slice. An atom is x, y, z and a charge.
//> all: --arg n=512 --arg count=1000 --arg atoms=fractions(4000) --arg out=zeros(2^18)
//> scatter: --grid 8,512 --block 125
//> with_pow: --grid 32,32 --block 16,16
//> gather: --grid 32,32 --block 16,16
//> coarsened: --grid 4,64 --block 32,8
__constant__ float atoms[4000];

__global__ void scatter(float* out, int n, int count) {
  const int a = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y;
  if (a >= count) return;
  const float x = atoms[4 * a], dy = (float)j / n - atoms[4 * a + 1], dz = 1.5f - atoms[4 * a + 2];
  const float charge = atoms[4 * a + 3];
  for (int step = 0; step < n; step++) {
    const int i = (a + step) % n;
    const float dx = (float)i / n - x;
    atomicAdd(&out[j * n + i], charge / sqrtf(dx * dx + dy * dy + dz * dz));
  }
}

__global__ void with_pow(float* out, int n, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  const float x = (float)i / n, y = (float)j / n;
  float energy = 0.0f;
  for (int a = 0; a < 4 * count; a += 4) {
    const float dx = x - atoms[a], dy = y - atoms[a + 1], dz = 1.5f - atoms[a + 2];
    energy += atoms[a + 3] * powf(dx * dx + dy * dy + dz * dz, -0.5f);
  }
  out[j * n + i] = energy;
}

__global__ void gather(float* out, int n, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  const float x = (float)i / n, y = (float)j / n;
  float energy = 0.0f;
  for (int a = 0; a < 4 * count; a += 4) {
    const float dx = x - atoms[a], dy = y - atoms[a + 1], dz = 1.5f - atoms[a + 2];
    energy += atoms[a + 3] / sqrtf(dx * dx + dy * dy + dz * dz);
  }
  out[j * n + i] = energy;
}

__global__ void coarsened(float* out, int n, int count) {
  const int i = blockIdx.x * 128 + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  const float spacing = 1.0f / n;
  float energy[4] = {};
  for (int a = 0; a < 4 * count; a += 4) {
    const float dy = j * spacing - atoms[a + 1], dz = 1.5f - atoms[a + 2];
    const float rest = dy * dy + dz * dz;
    for (int k = 0; k < 4; k++) {
      const float dx = (i + 32 * k) * spacing - atoms[a];
      energy[k] += atoms[a + 3] * rsqrtf(dx * dx + rest);
    }
  }
  for (int k = 0; k < 4; k++) out[j * n + i + 32 * k] = energy[k];
}
