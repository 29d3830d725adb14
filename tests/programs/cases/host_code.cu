// The host's own reads, writes and clocks.
#include <atomic>
#include <cassert>
#include <chrono>
#include <ctime>
#include <sstream>
#include <thread>
#include <vector>

#include "cases.cuh"

template <typename Value = float>
struct Managed {
  explicit Managed(int count = n) { cudaMallocManaged(&cells, count * sizeof(Value)); }
  ~Managed() { cudaFree(cells); }
  operator Value*() const { return cells; }
  Value* cells;
};

__global__ void raise_flag(float* y, volatile int* flag) {
  y[0] = 1;
  __threadfence_system();
  *flag = 1;
}

__global__ void add_one(int* x) { x[threadIdx.x] += 1; }
__global__ void keep_if(const int* flags, float* y) { y[threadIdx.x] = flags[threadIdx.x] ? 1 : 0; }
__global__ void all_below(int* ok, int limit) { atomicAnd(ok, threadIdx.x < limit); }
__global__ void nothing() {}

float total_of(const float* values, int count) {
  float total = 0;
  for (int k = 0; k < count; ++k) total += values[k];  // here
  return total;
}

double seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// {"finds": ["race"], "says": ["The host reads `cells[3]`, while `twice` on line", "cudaDeviceSynchronize"]}
CASE(managed_read_before_the_wait) {
  Zeros x;
  Managed y;
  twice<<<1, n>>>(x, y, n);
  if (cured) cudaDeviceSynchronize();
  printf("%f\n", y[3]);  // here
  cudaDeviceSynchronize();
}

// {"finds": ["race"], "says": ["The host writes bytes 0 to 255", "before refilling its buffer"]}
CASE(buffer_refilled_in_flight) {
  Floats x;
  Pinned stage;
  Stream stream;
  cudaMemcpyAsync(x, stage, bytes, in, stream);
  if (cured) cudaStreamSynchronize(stream);
  memcpy(stage, data, bytes);  // here
  cudaStreamSynchronize(stream);
}

// {"finds": ["race"]}
CASE(wait_for_the_wrong_stream) {
  Zeros x;
  Pinned result;
  Stream one, other;
  cudaMemcpyAsync(result, x, bytes, out, one);
  cudaStreamSynchronize(cured ? one : other);
  printf("%f\n", total_of(result, n));
}

// {"finds": ["race"], "says": ["writes `cells[0]` to `cells[63]`"]}
CASE(threads_overwrite_an_input) {
  Managed x(2 * n);
  Floats y;
  memset(x, 0, 2 * bytes);
  twice<<<1, n>>>(x, y, n);
  const int first = cured ? n : 0;
#pragma omp parallel for num_threads(1)
  for (int k = first; k < n + first; ++k) x[k] = 1;  // here
  std::thread([&] { x[n] = x[1]; }).join();
  cudaDeviceSynchronize();
}

// {"finds": ["race"], "says": ["writes `cells[1]`,"]}
CASE(interleaved_with_a_kernel) {
  Zeros x;
  Managed y;
  memset(y, 0, bytes);
  twice<<<1, 1>>>(x, y + 1, 1);
  for (int k = cured ? 0 : 1; k < n; k += 2) y[k] = 1;  // here
  cudaDeviceSynchronize();
}

// {"finds": ["race"]}
CASE(callback_in_another_stream) {
  Zeros x;
  Pinned result;
  Stream one, other;
  cudaMemcpyAsync(result, x, bytes, out, one);
  const auto print = [](void* values) { printf("%f\n", total_of(static_cast<float*>(values), n)); };
  cudaLaunchHostFunc(cured ? one : other, print, result);
  cudaDeviceSynchronize();
}

// {"finds": []}
CASE(host_polls_a_flag) {
  Pinned y, flag;
  volatile int* is_done = reinterpret_cast<int*>(flag.cells);
  raise_flag<<<1, 1>>>(y, is_done);
  while (*is_done == 0) {
  }
  printf("%f\n", y[0]);
}

// {"finds": []}
CASE(managed_memory_is_set_at_once) {
  Managed x;
  cudaMemset(x, 0, bytes);
  printf("%f\n", total_of(x, n));
}

// {"finds": []}
CASE(atomics_still_work) {
  std::atomic<long> count = 0;
  const auto add = [&] {
    for (int k = 0; k < 10000; ++k) count += 2;
  };
  std::thread other(add);
  add();
  other.join();
  long expected = 40000;
  assert(count.compare_exchange_strong(expected, 7) && count.exchange(1) == 7 && count.load() == 1);
}

// {"finds": ["uninitialized-read"], "says": ["`cells[48]` to `cells[63]`", "twice<<<2, 24>>>"]}
CASE(managed_result_is_partly_written) {
  Zeros x;
  Managed y;
  twice<<<cured ? 3 : 2, 24>>>(x, y, n);
  cudaDeviceSynchronize();
  printf("%f\n", total_of(y, n));
}

// {"finds": ["uninitialized-read"], "says": ["does not clear memory"]}
CASE(managed_total_is_never_zeroed) {
  Managed<int> total(1);
  if (cured) total[0] = 0;
  total[0] += 5;  // here
}

// {"finds": ["uninitialized-read"], "says": ["It was copied here"]}
CASE(unwritten_values_are_copied_on) {
  struct Pair {
    float first, second;
  };
  Zeros x;
  Floats y;
  twice<<<1, n / 2>>>(x, y, n);
  cudaMemcpy(data, y, bytes, out);
  std::vector<float> by_library(data, data + n), by_element(n);
  for (int k = 0; k < n; ++k) by_element[k] = by_library[k];
  std::vector<Pair> by_struct(n / 2);
  for (int k = 0; k < n / 2; ++k) by_struct[k] = reinterpret_cast<Pair*>(by_element.data())[k];
  printf("%f\n", total_of(&by_struct[0].first, cured ? n / 2 : n));
}

// {"finds": ["uninitialized-read", "crash"]}
CASE(check_of_an_unwritten_value_aborts) {
  Zeros x;
  Floats y;
  twice<<<1, cured ? n : n - 1>>>(x, y, n);
  cudaMemcpy(data, y, bytes, out);
  assert(data[n - 1] == 0);  // here
}

// {"finds": []}
CASE(a_library_writes_the_fillers_value) {
  Managed<char> pixels;
  std::istringstream(
      "ab\xcd\xcd\xcd\xcd"
      "cd")
      .read(pixels, 8);
  printf("%d\n", pixels[3]);
  Managed<unsigned char> gray;
  for (int k = 0; k < n; ++k) gray[k] = 0xcd;
  printf("%d\n", gray[3]);
}

// {"finds": ["api-error"], "says": ["reads 256 bytes, but the host's buffer has only 40"]}
CASE(copy_overruns_a_stack_array) {
  Floats x;
  float few[2][5] = {};
  cudaMemcpy(x, few, cured ? sizeof few : bytes, in);  // here
}

// {"finds": ["api-error"], "says": ["writes 256 bytes, but the host's buffer has only 252"]}
CASE(copy_overruns_a_static_array) {
  Zeros x;
  cudaMemcpy(data + 7 * n + !cured, x, bytes, out);  // here
}

// {"finds": ["api-error"], "says": ["has only 128"]}
CASE(last_chunk_overruns_a_vector) {
  Zeros x;
  std::vector<float> all(cured ? 2 * n : n + n / 2);
  for (int k = 0; k < 2; ++k) cudaMemcpy(&all[k * n], x, bytes, out);  // here
}

// {"finds": ["api-error"], "says": ["has only 256"]}
CASE(rows_overrun_a_stack_array) {
  Zeros x;
  float rows[4][16];
  cudaMemcpy2D(rows, cured ? 64 : 128, x, 64, 64, 4, out);  // here
}

// {"finds": ["api-error"], "says": ["with no &"]}
CASE(copy_is_given_a_pointers_address) {
  Zeros x;
  float* result = new float[n];
  cudaMemcpy(cured ? static_cast<void*>(result) : &result, x, bytes, out);  // here
  printf("%f\n", result[0]);
}

void print_first_quarter(const float* y) {
  float first[n];
  cudaMemcpy(first, y, n, out);
  printf("%f\n", first[0]);
}

// Nothing that has a hook stores its parameters.
void print_larger(float a, float b) { printf("%f\n", std::max(a, b)); }

// {"finds": []}
CASE(stack_is_reused_after_a_short_copy) {
  Zeros x, y;
  twice<<<1, n>>>(x, y, n);
  print_first_quarter(y);
  print_larger(1, 2);
}

// {"finds": []}
CASE(each_thread_waits_for_its_own_part) {
  Managed x(2 * n), y(2 * n);
  Pinned results(2 * n);
#pragma omp parallel for num_threads(2)
  for (int part = 0; part < 2; ++part) {
    Stream stream;
    for (int k = 0; k < n; ++k) x[part * n + k] = k;
    twice<<<1, n, 0, stream>>>(x + part * n, y + part * n, n);
    cudaMemcpyAsync(results + part * n, y + part * n, bytes, out, stream);
    cudaStreamSynchronize(stream);
    printf("%f\n", total_of(results + part * n, n) + total_of(y + part * n, n));
  }
}

// {"finds": ["out-of-bounds"], "says": ["past the end of", "has 64 bytes"]}
CASE(host_overruns_managed_memory) {
  Managed x(cured ? 64 * n : n / 4);
  for (int k = 0; k < 64 * n; ++k) x[k] = k;  // here
}

// {"finds": ["timing-without-wait"], "says": ["while `twice`, launched on line"]}
CASE(clock_stops_before_the_kernel) {
  Zeros x, y;
  const double start = seconds();
  twice<<<1, n>>>(x, y, n);
  if (cured) cudaDeviceSynchronize();
  printf("%f\n", seconds() - start);  // here
  cudaMemcpy(data, y, bytes, out);
}

// {"finds": []}
CASE(launch_is_timed_on_purpose) {
  Zeros x, y;
  const double start = seconds();
  twice<<<1, n>>>(x, y, n);
  const double queued = seconds();
  cudaDeviceSynchronize();
  printf("%f %f\n", queued - start, seconds() - start);
  for (int k = 0; k < 4; ++k) nothing<<<1, 1>>>();
  printf("%f\n", seconds() - start);
}

// {"finds": []}
CASE(host_work_is_timed_meanwhile) {
  Zeros x, y;
  const double start = seconds();
  twice<<<1, n>>>(x, y, n);
  printf("%f\n", total_of(data, 8 * n));
  printf("%f\n", seconds() - start);
  cudaDeviceSynchronize();
}

void print_date() {
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  printf("%d\n", localtime(&now.tv_sec)->tm_sec);
}

// {"finds": []}
CASE(clock_is_read_for_a_log_or_a_seed) {
  Zeros x, y;
  print_date();
  twice<<<1, n>>>(x, y, n);
  print_date();
  cudaDeviceSynchronize();
  srand(clock());
  twice<<<1, n>>>(x, y, n);
  srand(clock());
}

// {"finds": ["memset-value"], "says": ["sets each byte", "to 240", "not -10000"]}
CASE(memset_is_given_a_float) {
  Floats x, y;
  cudaMemset(x, cured ? 0 : -10000.0F, bytes);  // here
  twice<<<1, n>>>(x, y, n);
}

// {"finds": ["memset-value"], "says": ["becomes 16843009, not 1"]}
CASE(memset_is_given_one) {
  Floats x;
  cudaMemset(x, cured ? -1 : 1, bytes);  // here
  add_one<<<1, n>>>(reinterpret_cast<int*>(x.cells));
}

// {"finds": []}
CASE(memset_makes_patterns_and_flags) {
  Floats x, flags, y;
  for (const int pattern : {0x3f, 0x7f7f7f7f, 0xff}) cudaMemset(x, pattern, bytes);
  add_one<<<1, n>>>(reinterpret_cast<int*>(x.cells));
  cudaMemset(flags, 1, bytes);
  keep_if<<<1, n>>>(reinterpret_cast<int*>(flags.cells), y);
  cudaMemset(flags, 1, sizeof(int));
  all_below<<<1, n>>>(reinterpret_cast<int*>(flags.cells), n);
}

// {"finds": []}
CASE(wide_atomics_work) {
  struct Tagged {
    long value, tag;
  };
  std::atomic<Tagged> head(Tagged{1, 2});
  Tagged seen{1, 3};
  assert(!head.compare_exchange_strong(seen, {4, 5}) && seen.tag == 2);
  assert(head.compare_exchange_strong(seen, {4, 5}) && head.exchange({6, 7}).tag == 5);
  head.store({8, 9});
  assert(head.load().value == 8);
  nothing<<<1, 1>>>();
}

int main(int argc, char** argv) { return run_case(argc, argv); }
