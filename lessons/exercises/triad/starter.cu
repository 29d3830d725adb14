__global__ void triad(const float* a, const float* b,
                      float* c, float s, int n) {
  // Your code goes here.
}
