// A sum in half precision stops growing at 2048.
// launch: --block 1 --arg n=2200 --arg x=ones(2200) --arg total=uninit(1)
// twin: sum_of_halves_in_float
// expect: {"errors": [], "others": ["rounding"], "buffers": {"total": [2048]}, "says": ["stops growing at 2048", "152 additions"]}
#include <cuda_fp16.h>
__global__ void add_up(const __half* x, float* total, int n) {
  __half sum = 0.0f;
  for (int i = 0; i < n; ++i) sum += x[i];
  *total = sum;
}
