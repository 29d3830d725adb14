__global__ void saxpy(float a, const float* x, float* y,
                      int n) {
  // Your code goes here.
}
