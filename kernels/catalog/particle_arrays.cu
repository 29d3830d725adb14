// Where each particle will be after one step.
__global__ void particle_arrays(const float* x, const float* vx,
                                float* next_x, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) next_x[i] = x[i] + vx[i];
}
