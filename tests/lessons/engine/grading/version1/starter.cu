__global__ void halve(const float* x, float* y, int n) {}
