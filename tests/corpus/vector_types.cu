// Vector types, read through the read-only cache and written whole.
// launch: --grid 1 --block 1 --arg x=random(1,1) --arg bytes=random(1,2) --arg y=zeros(1) --arg z=zeros(1)
// launch: --grid 2 --block 7 --arg x=random(14,1) --arg bytes=random(14,2) --arg y=zeros(14) --arg z=zeros(14)
// launch: --grid 1 --block 65 --arg x=random(65,1) --arg bytes=random(65,2) --arg y=zeros(65) --arg z=zeros(65)

__global__ void vector_types(const float4* __restrict__ x, const char4* bytes, float4* y, double2* z) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 v = __ldg(x + i);
  const char4 b = bytes[i];
  y[i] = make_float4(v.w, v.z - b.x, v.y * b.w, __ldg(&x[i].x));
  z[i] = make_double2(v.x / 3.0, __ldg(&bytes[i].y) - 5);
}
