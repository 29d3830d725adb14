// A three-point stencil with no edge guard reads u[-1] and u[6].
__global__ void bend(const float* u, float* curve) {
  const int i = threadIdx.x;
  curve[i] = u[i - 1] - 2 * u[i] + u[i + 1];
}
