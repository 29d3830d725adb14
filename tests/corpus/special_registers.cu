// The built-in registers, in one, two and three dimensions.
// launch: --grid 1 --block 1 --arg words=zeros(20)
// launch: --grid 2 --block 65 --arg words=zeros(2600)
// launch: --grid 3,2 --block 5,3 --arg words=zeros(1800)
// launch: --grid 2,1,2 --block 3,4,3 --arg words=zeros(2880)

#include "operands.cuh"

__global__ void special_registers(u32* words) {
  const u32 i = thread_in_grid();
  words += 20 * i;
  words[0] = threadIdx.x;
  words[1] = threadIdx.y;
  words[2] = threadIdx.z;
  words[3] = blockDim.x;
  words[4] = blockDim.y;
  words[5] = blockDim.z;
  words[6] = blockIdx.x;
  words[7] = blockIdx.y;
  words[8] = blockIdx.z;
  words[9] = gridDim.x;
  words[10] = gridDim.y;
  words[11] = gridDim.z;
  words[12] = warpSize;
  asm("mov.u32 %0, %%laneid;" : "=r"(words[13]));
  asm("mov.u32 %0, %%lanemask_eq;" : "=r"(words[14]));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(words[15]));
  asm("mov.u32 %0, %%lanemask_le;" : "=r"(words[16]));
  asm("mov.u32 %0, %%lanemask_gt;" : "=r"(words[17]));
  asm("mov.u32 %0, %%lanemask_ge;" : "=r"(words[18]));
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(words[19]));
}
