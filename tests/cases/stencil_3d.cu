// Seven points.
// launch: --grid 1 --block 4,4,4 --arg u=iota(64) --arg v=uninit(64) --arg n=4
// expect: {"errors": []}
__global__ void heat(const float* u, float* v, int n) {
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, i = (z * n + y) * n + x;
  if (x > 0 && y > 0 && z > 0 && x < n - 1 && y < n - 1 && z < n - 1)
    v[i] = u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] + u[i + n * n] - 6 * u[i];
}
