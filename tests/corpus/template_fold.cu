// A template kernel, with a functor and a width as its parameters.
// launch: --kernel fold<Plus,1> --grid 2 --block 1 --arg x=random(2,8) --arg result=zeros(2)
// launch: --kernel fold<Larger,7> --grid 2 --block 7 --arg x=random(14,8) --arg result=zeros(2)
// launch: --kernel fold<Larger,64> --grid 2 --block 64 --arg x=random(128,8) --arg result=zeros(2)
// launch: --kernel fold<Plus,65> --grid 2 --block 65 --arg x=random(130,8) --arg result=zeros(2)
// launch: --kernel fold<Plus,128> --grid 2 --block 128 --arg x=random(256,8) --arg result=zeros(2)

struct Larger {
  template <typename T>
  __device__ T operator()(T a, T b) const {
    return a > b ? a : b;
  }
};

struct Plus {
  template <typename T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

template <typename Combine, int Width>
__global__ void fold(const float* x, float* result) {
  __shared__ float cells[Width];
  const int t = threadIdx.x;
  cells[t] = x[blockIdx.x * Width + t];
  for (int left = Width; left > 1; left = (left + 1) / 2) {
    __syncthreads();
    if (t < left / 2) cells[t] = Combine()(cells[t], cells[t + (left + 1) / 2]);
  }
  if (t == 0) result[blockIdx.x] = cells[0];
}
