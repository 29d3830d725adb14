// Two blocks of four cover 8 of 10 elements.
// launch: --grid 2 --block 4 --arg x=ones(10) --arg n=10 --arg total=zeros(1)
// twin: sum_of_part_of_a_buffer
// expect: {"errors": [], "others": ["lost-input"], "buffers": {"total": [8]}, "says": ["x[8]", "No thread reads them"]}
__global__ void sum(const int* x, int n, int* total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, x[i]);
}
