// Arrays of structs with padding, bit fields and a union.
// launch: --grid 1 --block 1 --arg x=random(1,14) --arg particles=zeros(1) --arg y=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,14) --arg particles=zeros(14) --arg y=zeros(14)
// launch: --grid 1 --block 32 --arg x=random(32,14) --arg particles=zeros(32) --arg y=zeros(32)
// launch: --grid 1 --block 65 --arg x=random(65,14) --arg particles=zeros(65) --arg y=zeros(65)

struct Particle {
  float3 position;
  unsigned char kind;
  double mass;
  short charge[2];
};

struct Flags {
  unsigned low : 3;
  int middle : 6;
  unsigned high : 9;
};

union Word {
  float real;
  unsigned char bytes[4];
};

__global__ void struct_arrays(const int* x, Particle* particles, int* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Particle& particle = particles[i];
  particle.position = make_float3(i, x[i], -i);
  particle.kind = 250 + x[i];
  particle.mass = x[i] / 3.0;
  particle.charge[i % 2] = -x[i];
  const Particle copy = particle;
  Flags flags{};
  flags.low = x[i];
  flags.middle = -i;
  flags.high = copy.kind;
  Word word;
  word.real = copy.mass;
  y[i] = flags.low + flags.middle * flags.high + word.bytes[i % 4] + copy.charge[0];
}
