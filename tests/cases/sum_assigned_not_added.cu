// = in place of += keeps only each thread's last element.
// launch: --grid 1 --block 4 --arg x=ones(16) --arg n=16 --arg total=zeros(1)
// twin: sum_of_even_places
// expect: {"errors": [], "others": ["lost-input"], "buffers": {"total": [4]}, "says": ["`x[0]` to `x[11]`", "overwrites `sum`", "use +="]}
__global__ void add(const int* x, int n, int* total) {
  int sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    sum = x[i];
  }
  atomicAdd(total, sum);
}
