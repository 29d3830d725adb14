// The edit distance from each of n strands of 32 bases to one query of 32.
//> all: --arg strands=between(4194304,0,3) --arg query=between(32,0,3,5) --arg out=zeros(131072)
//> whole_table: --arg size=32 --grid 1024 --block 128
//> shared_rows: --kernel in_shared<64,1> --arg size=32 --grid 1024 --block 128
//> shared_columns: --kernel in_shared<1,128> --arg size=32 --grid 1024 --block 128
//> bit_parallel: --arg size=32 --grid 1024 --block 128
__global__ void whole_table(const char* strands, const char* query, int* out, int size) {
  const int s = blockIdx.x * blockDim.x + threadIdx.x;
  short table[33][33];
  for (int k = 0; k <= size; k++) table[k][0] = table[0][k] = k;
  for (int i = 1; i <= size; i++)
    for (int j = 1; j <= size; j++) {
      const int change = table[i - 1][j - 1] + (strands[s * size + i - 1] != query[j - 1]);
      table[i][j] = min(change, min(table[i - 1][j] + 1, table[i][j - 1] + 1));
    }
  out[s] = table[size][size];
}

template <int THREAD_STEP, int STEP>
__global__ void in_shared(const char* strands, const char* query, int* out, int size) {
  __shared__ int rows[128 * 64];
  const int s = blockIdx.x * blockDim.x + threadIdx.x;
  int* row = rows + threadIdx.x * THREAD_STEP;
  for (int j = 0; j < size; j++) row[j * STEP] = j + 1;
  int left = 0;
  for (int i = 0; i < size; i++) {
    const char base = strands[s * size + i];
    int corner = i;
    left = i + 1;
    for (int j = 0; j < size; j++) {
      const int above = row[j * STEP];
      row[j * STEP] = left = min(corner + (base != query[j]), min(above, left) + 1);
      corner = above;
    }
  }
  out[s] = left;
}

__global__ void bit_parallel(const char* strands, const char* query, int* out, int size) {
  const int s = blockIdx.x * blockDim.x + threadIdx.x;
  const char mine = query[threadIdx.x % 32];
  unsigned places[4], plus = ~0u, minus = 0;
  for (int base = 0; base < 4; base++) places[base] = __ballot_sync(0xffffffff, mine == base);
  int distance = size;
  for (int i = 0; i < size; i++) {
    const unsigned equal = places[strands[s * size + i] & 3];
    const unsigned down = equal | minus, across = (((equal & plus) + plus) ^ plus) | equal;
    const unsigned up = minus | ~(across | plus), less = plus & across;
    distance += int(up >> 31) - int(less >> 31);
    plus = less << 1 | ~(down | up << 1 | 1);
    minus = (up << 1 | 1) & down;
  }
  out[s] = distance;
}
