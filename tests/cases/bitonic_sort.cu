// Every cell meets every other.
// launch: --grid 1 --block 8 --arg v=[3,1,9,3,4,5,0,2]
// expect: {"errors": [], "buffers": {"v": [0, 1, 2, 3, 3, 4, 5, 9]}}
__global__ void sort(int* v) {
  __shared__ int cell[8];
  const int t = threadIdx.x;
  cell[t] = v[t];
  __syncthreads();
  for (int size = 2; size <= 8; size *= 2) {
    for (int gap = size / 2; gap > 0; gap /= 2) {
      const int other = t ^ gap;
      if (other > t && (cell[t] > cell[other]) == ((t & size) == 0)) {
        const int own = cell[t];
        cell[t] = cell[other];
        cell[other] = own;
      }
      __syncthreads();
    }
  }
  v[t] = cell[t];
}
