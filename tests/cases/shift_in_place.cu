// Write-after-read in global memory, inside a warp.
// launch: --grid 1 --block 8 --arg v=iota(9)
// twin: shift_through_a_variable
// expect: {"errors": ["race"], "says": ["lockstep", "read into a variable"]}
__global__ void shift(int* v) {
  v[threadIdx.x] = v[threadIdx.x + 1];
}
