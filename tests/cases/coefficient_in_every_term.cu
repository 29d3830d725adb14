// A line's offset is rightly added once for each point.
// launch: --grid 1 --block 4 --arg line=[2,3] --arg x=iota(4) --arg total=zeros(1)
// expect: {"errors": [], "buffers": {"total": [24]}}
__global__ void sum(const float* line, const float* x, float* total) {
  atomicAdd(total, line[0] * x[threadIdx.x] + line[1]);
}
