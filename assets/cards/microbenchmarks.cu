// What `warpwalk calibrate` runs. Every kernel takes the same arguments: a large buffer, a place for a count
// of cycles, and three numbers.
#define BENCHMARK(name) \
  extern "C" __global__ void name(unsigned* data, long long* cycles, unsigned n, unsigned a, unsigned b)

constexpr int unrolled = 32;

__device__ unsigned grid_thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ unsigned scramble(unsigned x) {
  x = (x ^ (x >> 16)) * 0x9e3779b1U;
  x = (x ^ (x >> 15)) * 0x85ebca6bU;
  return x ^ (x >> 13);
}

// The cycles that the whole block takes for n calls.
template <typename Work>
__device__ void count_cycles(long long* cycles, unsigned n, Work work) {
  __syncthreads();
  const long long start = clock64();
#pragma unroll 1
  for (unsigned k = 0; k < n; ++k) work();
  __syncthreads();
  if (threadIdx.x == 0) *cycles = clock64() - start;
}

// One warp of this gives an instruction's latency, and a block of 1,024 threads its rate.
template <typename T, typename Step>
__device__ void chain(unsigned* data, long long* cycles, unsigned n, unsigned a, Step step) {
  T x = a + threadIdx.x;
  const T y = a + 3 * threadIdx.x;
  count_cycles(cycles, n, [&] {
#pragma unroll
    for (int k = 0; k < unrolled; ++k) step(x, y);
  });
  data[threadIdx.x] = x;
}

#define CHAIN(name, T, letter, code)                                                                 \
  BENCHMARK(name) {                                                                                  \
    chain<T>(data, cycles, n, a, [](T& x, T y) { asm volatile(code : "+" letter(x) : letter(y)); }); \
  }

CHAIN(logic, unsigned, "r", "shf.l.wrap.b32 %0, %0, %1, %1;")
CHAIN(multiply, unsigned, "r", "mad.lo.u32 %0, %0, %0, %1;")
CHAIN(fp32, float, "f", "fma.rn.f32 %0, %0, %1, %1;")
CHAIN(fp64, double, "d", "fma.rn.f64 %0, %0, %1, %1;")
CHAIN(special, float, "f", "rsqrt.approx.ftz.f32 %0, %0;")
CHAIN(fp32_divide, float, "f", "div.rn.f32 %0, %1, %0;")
CHAIN(fp32_root, float, "f", "sqrt.rn.f32 %0, %0;")
CHAIN(fp64_divide, double, "d", "div.rn.f64 %0, %1, %0;")
CHAIN(fp64_root, double, "d", "sqrt.rn.f64 %0, %0;")
CHAIN(integer_divide, int, "r", "div.s32 %0, %1, %0;")
CHAIN(shuffle, unsigned, "r", "shfl.sync.bfly.b32 %0, %0, %1, 31, -1;")
CHAIN(barrier, unsigned, "r", "bar.sync 0;")

BENCHMARK(branch) {
  count_cycles(cycles, n * unrolled, [&] {
    asm volatile("shf.l.wrap.b32 %0, %0, %1, %1;" : "+r"(a) : "r"(b));
  });
  data[threadIdx.x] = a;
}

BENCHMARK(shared_load) {
  __shared__ unsigned next[32];
  next[threadIdx.x % 32] = static_cast<unsigned>(__cvta_generic_to_shared(&next[threadIdx.x % 32]));
  __syncthreads();
  unsigned at = next[threadIdx.x % 32];
  count_cycles(cycles, n, [&] {
#pragma unroll
    for (int k = 0; k < unrolled; ++k) asm volatile("ld.volatile.shared.u32 %0, [%0];" : "+r"(at));
  });
  data[threadIdx.x] = at;
}

// Lanes share `a` words.
template <typename T>
__device__ void shared_atomics(unsigned* data, long long* cycles, unsigned n, unsigned a, unsigned b) {
  __shared__ T bins[1024];
  bins[threadIdx.x] = 0;
  count_cycles(cycles, n, [&] {
#pragma unroll
    for (int k = 0; k < unrolled; ++k) atomicAdd(&bins[threadIdx.x % a], static_cast<T>(b));
  });
  data[threadIdx.x] = bins[threadIdx.x];
}

BENCHMARK(shared_int_atomics) { shared_atomics<int>(data, cycles, n, a, b); }
BENCHMARK(shared_float_atomics) { shared_atomics<float>(data, cycles, n, a, b); }

// Links the first `a` lines into one cycle with long jumps. `a` is a power of two.
BENCHMARK(link_lines) {
  const unsigned line = grid_thread();
  if (line < a) data[32 * line] = 32 * ((line * 1664525U + 1013904223U) % a);
}

// Follows `b` links to warm the caches, and then times n.
BENCHMARK(follow_links) {
  unsigned at = 0;
  for (unsigned k = 0; k < b; ++k) at = __ldca(data + at);
  count_cycles(cycles, n / 8, [&] {
#pragma unroll
    for (int k = 0; k < 8; ++k) at = __ldca(data + at);
  });
  cycles[1] = at;
}

// Each thread makes n accesses to the first `a` items, which is a power of two.
template <typename Access>
__device__ void sweep(unsigned n, unsigned a, Access access) {
#pragma unroll 4
  for (unsigned k = 0; k < n; ++k) access((grid_thread() + k * gridDim.x * blockDim.x) & (a - 1));
}

BENCHMARK(read_wide) {
  unsigned sum = 0;
  sweep(n, a, [&](unsigned i) {
    const uint4 v = __ldcg(reinterpret_cast<uint4*>(data) + i);
    sum += v.x ^ v.y ^ v.z ^ v.w;
  });
  if (sum == 0x12345) *cycles = sum;
}

BENCHMARK(write_wide) {
  sweep(n, a, [&](unsigned i) { reinterpret_cast<uint4*>(data)[i] = make_uint4(i, b, i, b); });
}

BENCHMARK(copy_wide) {
  uint4* items = reinterpret_cast<uint4*>(data);
  items[a + grid_thread()] = items[grid_thread()];
}

BENCHMARK(read_scattered) {
  unsigned sum = 0;
  sweep(n, 0, [&](unsigned i) { sum += __ldcg(data + (scramble(i) & (a - 1))); });
  if (sum == 0x12345) *cycles = sum;
}

BENCHMARK(write_scattered) {
  sweep(n, 0, [&](unsigned i) { data[scramble(i) & (a - 1)] = i; });
}

// Each lane reads a line of its own, which stays in L1.
BENCHMARK(read_lines) {
  unsigned sum = 0;
  unsigned round = 0;
  count_cycles(cycles, n, [&] {
#pragma unroll
    for (int k = 0; k < unrolled; ++k) sum += __ldca(data + threadIdx.x % 32 * a + (round & b) + k);
    ++round;
  });
  cycles[1] = sum;
}

BENCHMARK(atomics_in_a_row) {
  sweep(n, a, [&](unsigned i) { atomicAdd(reinterpret_cast<float*>(data) + i, 1.0F); });
}

BENCHMARK(int_atomics_in_a_row) {
  sweep(n, a, [&](unsigned i) { atomicAdd(data + i, b); });
}

BENCHMARK(atomics_scattered) {
  sweep(n, 0, [&](unsigned i) { atomicAdd(data + (scramble(i) & (a - 1)), b); });
}

BENCHMARK(nothing) {}

// Its blocks last long enough that starting them is not the limit, so the gaps between them show.
BENCHMARK(wait_cycles) {
  const long long start = clock64();
  long long now = start;
  while (now - start < n) now = clock64();
  if (grid_thread() == 0) *cycles = now - start;
}
