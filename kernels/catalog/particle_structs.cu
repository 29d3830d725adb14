struct Particle { float x, y, z, mass, vx, vy, vz, charge; };

// Where each particle will be after one step.
__global__ void particle_structs(const Particle* particles,
                                 float* next_x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) next_x[i] = particles[i].x + particles[i].vx;
}
