// The suites on how threads reach memory: add, coalescing, banks and latency.
#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/timing/suites/definitions.hpp"

namespace warpwalk::timing {
namespace {

using Floats = std::vector<float>;

struct Grid {
  std::string label;
  std::int64_t threads = usual_width;
  bool is_full = false;  // Else it is one block.
};

void time_adds(SuiteRun& run, std::int64_t n, const std::vector<Grid>& grids, bool with_cpu = true) {
  const Floats a = small_numbers<float>(n, 1);
  const Floats b = small_numbers<float>(n, 2);
  Floats c(n);
  const auto bytes = 3 * sizeof(float) * n;
  const auto loop = [&] { std::ranges::transform(a, b, c.begin(), std::plus()); };
  with_cpu ? run.time_cpu({cpu_loop, {{"n", n}}, bytes}, loop) : loop();
  if (!run.has_gpu()) return;
  const gpu::Memory in_a = run.bench().upload(a);
  const gpu::Memory in_b = run.bench().upload(b);
  const gpu::Memory out(run.bench().driver(), in_a.size());
  for (const auto& [label, threads, is_full] : grids) {
    run.time_kernel(label, bytes,
                    {"grid_stride_add",
                     {{"n", n}, {"threads", threads}, {"blocks", is_full ? (n + threads - 1) / threads : 1}},
                     {{"a", in_a}, {"b", in_b}, {"c", out}}},
                    {out, c});
  }
}

void run_add(SuiteRun& run) {
  const std::int64_t n = run.setting("n");
  const Grid one_block{"one block"};
  const Grid full_grid{"full grid", usual_width, true};
  if (run.begin("grids")) time_adds(run, std::min(n, two_to(20)), {{"one thread", 1}, one_block, full_grid});
  if (run.begin("sizes")) {
    for (const std::int64_t size : doublings(two_to(16), n)) time_adds(run, size, {one_block, full_grid});
  }
  if (run.begin("widths") && run.has_gpu()) {
    std::vector<Grid> grids;
    for (const std::int64_t threads : doublings(16, 1024)) grids.push_back({"full grid", threads, true});
    time_adds(run, n, grids, false);
  }
}

void time_strided_copies(SuiteRun& run, std::int64_t n) {
  if (!run.wants("strides") && !run.wants("offsets")) return;
  constexpr std::int64_t longest = 32;
  const Floats x = small_numbers<float>((n + 1) * longest, 1);
  Floats y(n);
  const std::optional<gpu::Memory> in = uploaded(run, x);
  const std::optional<gpu::Memory> out = uploaded(run, y);
  const auto time = [&](std::int64_t stride, std::int64_t offset) {
    spec::NamedValues values{{"n", n}, {"stride", stride}, {"offset", offset}};
    const auto bytes = 2 * sizeof(float) * n;
    run.time_cpu({cpu_loop, values, bytes}, [&] {
      for (std::int64_t i = 0; i < n; ++i) y[i] = x[offset + (i * stride)];
    });
    values["threads"] = usual_width;
    if (in) run.time_kernel("GPU", bytes, {"strided_copy", values, {{"x", *in}, {"y", *out}}}, {*out, y});
  };
  if (run.begin("strides")) {
    for (const std::int64_t stride : doublings(1, longest)) time(stride, 0);
  }
  if (run.begin("offsets")) {
    for (const std::int64_t offset : {0, 1, 2, 4, 8, 16, 32}) time(1, offset);
  }
}

void time_particles(SuiteRun& run, std::int64_t n) {
  constexpr std::int64_t members = 8;
  constexpr std::int64_t vx_member = 4;
  const Floats particles = small_numbers<float>(n * members, 1);
  Floats x(n);
  Floats vx(n);
  for (std::int64_t i = 0; i < n; ++i) {
    x[i] = particles[i * members];
    vx[i] = particles[(i * members) + vx_member];
  }
  Floats next(n);
  const auto bytes = 3 * sizeof(float) * n;
  run.time_cpu({"CPU loop, structs", {{"n", n}}, bytes}, [&] {
    for (std::int64_t i = 0; i < n; ++i)
      next[i] = particles[i * members] + particles[(i * members) + vx_member];
  });
  run.time_cpu({"CPU loop, arrays", {{"n", n}}, bytes},
               [&] { std::ranges::transform(x, vx, next.begin(), std::plus()); });
  if (!run.has_gpu()) return;
  const Bench& bench = run.bench();
  const gpu::Memory out(bench.driver(), n * sizeof(float));
  const spec::NamedValues values{{"n", n}, {"threads", usual_width}};
  run.time_kernel("array of structs", bytes,
                  {"particle_structs", values, {{"particles", bench.upload(particles)}, {"next_x", out}}},
                  {out, next});
  run.time_kernel(
      "struct of arrays", bytes,
      {"particle_arrays", values, {{"x", bench.upload(x)}, {"vx", bench.upload(vx)}, {"next_x", out}}},
      {out, next});
}

void run_coalescing(SuiteRun& run) {
  time_strided_copies(run, run.setting("n"));
  if (run.begin("structs")) time_particles(run, run.setting("n"));
}

void time_transposes(SuiteRun& run, std::int64_t n) {
  Floats x(n * n);
  for (std::size_t k = 0; k < x.size(); ++k) x[k] = static_cast<float>(k % two_to(24));
  Floats y(x.size());
  const auto bytes = 2 * sizeof(float) * x.size();
  run.time_cpu({cpu_loop, {{"n", n}}, bytes}, [&] {
    for (std::int64_t row = 0; row < n; ++row) {
      for (std::int64_t column = 0; column < n; ++column) y[(column * n) + row] = x[(row * n) + column];
    }
  });
  if (!run.has_gpu()) return;
  const gpu::Memory in = run.bench().upload(x);
  const gpu::Memory out(run.bench().driver(), in.size());
  const std::map<std::string, DeviceSpan> buffers{{"x", in}, {"y", out}};
  run.time_kernel("no tile", bytes, {"direct_transpose", {{"n", n}}, buffers}, {out, y});
  run.time_kernel("tile[32][32]", bytes, {"tiled_transpose", {{"n", n}, {"padding", 0}}, buffers}, {out, y});
  run.time_kernel("tile[32][33]", bytes, {"tiled_transpose", {{"n", n}, {"padding", 1}}, buffers}, {out, y});
  run.time_gpu({"a plain copy", {{"n", n}}, bytes}, [&] { run.bench().copy(out, in); }, {out, x});
}

void time_bank_strides(SuiteRun& run) {
  constexpr std::int64_t rounds = 500;
  constexpr std::int64_t blocks = 2048;
  std::vector<int> sums(blocks * usual_width);
  const gpu::Memory out = run.bench().upload(sums);
  for (const std::int64_t stride : {0, 1, 2, 3, 4, 8, 16, 32, 33}) {
    std::array<int, usual_width> of_thread{};
    for (std::int64_t t = 0; t < usual_width; ++t) {
      for (std::int64_t round = 0; round < rounds; ++round)
        of_thread.at(t) += static_cast<int>(((t * stride) + round) % 1024);
    }
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k] = of_thread.at(k % usual_width);
    run.time_kernel(fmt::format("stride {}", stride), 0,
                    {"bank_stride", {{"n", rounds}, {"stride", stride}, {"blocks", blocks}}, {{"sums", out}}},
                    {out, sums});
  }
}

void run_banks(SuiteRun& run) {
  if (run.begin("transpose")) time_transposes(run, run.setting("n"));
  if (run.begin("strides") && run.has_gpu()) time_bank_strides(run);
}

using Table = std::vector<std::uint32_t>;

// One ring through all its lines of 128 bytes, in an order that no prefetcher can guess.
Table ring_of_lines(std::int64_t bytes) {
  constexpr std::uint32_t line = 32;
  Table next(bytes / sizeof(std::uint32_t));
  std::iota(next.begin(), next.end(), 0);
  QuickRandom random(1);
  // Sattolo's shuffle leaves a single cycle.
  for (std::size_t k = (next.size() / line) - 1; k > 0; --k)
    std::swap(next[k * line], next[random.below(k) * line]);
  return next;
}

std::uint32_t chase(const Table& next, std::uint32_t at, std::int64_t hops) {
  for (std::int64_t hop = 0; hop < hops; ++hop) at = next[at];
  return at;
}

void run_latency(SuiteRun& run) {
  run.begin("spaces");
  // As in pointer_chase.json, which also puts it in constant memory.
  const Table small{5, 12, 9, 14, 1, 11, 0, 13, 3, 15, 4, 2, 7, 6, 10, 8};
  const Table middling = ring_of_lines(two_to(20));
  const Table large = ring_of_lines(two_to(28));
  // No multiple of a ring's length, so a chase that does nothing ends elsewhere.
  constexpr std::int64_t hops = 100'003;
  for (const Table* table : {&small, &large}) {
    std::uint32_t at = 0;  // Each run goes on from the last, or it would find its lines in the cache.
    run.time_cpu({table == &small ? "CPU loop, 64 bytes" : "CPU loop, 256 MB", {{"n", hops}}, 0, "", hops},
                 [&] { at = chase(*table, at, hops); });
  }
  if (!run.has_gpu()) return;
  const gpu::Memory end(run.bench().driver(), sizeof(std::uint32_t));
  const auto time = [&](const char* label, std::int64_t space, const Table& table, std::int64_t n,
                        Cache cache) {
    Table expected{space == 0 ? 0 : chase(table, 0, n)};
    for (std::int64_t hop = 0; space == 0 && hop < n; ++hop) expected[0] = (expected[0] * expected[0]) + 1;
    const gpu::Memory next = run.bench().upload(table);
    const Workload workload =
        run.bench().load({"pointer_chase", {{"n", n}, {"space", space}}, {{"next", next}, {"end", end}}});
    run.time_gpu(
        {label, {{"n", n}, {"space", space}}, 0, "pointer_chase", static_cast<double>(n)},
        [&] { workload.launch(); }, {end, expected}, cache);
  };
  std::int64_t space = 0;
  for (const char* label : {"register", "local", "shared", "constant", "read-only", "global, 64 bytes"})
    time(label, space++, small, hops, Cache::cold);
  time("global, 1 MB", --space, middling, hops / 4, Cache::warm);
  time("global, 256 MB", space, large, hops / 4, Cache::cold);
}

}  // namespace

SuiteDefinition add_suite() {
  return {
      run_add,
      {size_setting("n", two_to(24), two_to(28))},
      {{"grids", "One thread, one block, a full grid", "One thread is so slow that n is at most 2^20 here."},
       {"sizes", "Vector add by size", "A launch takes some microseconds, however little it does.", true,
        "n"},
       {"widths", "Vector add by block width", "Narrow blocks leave lanes and SMs idle.", true, "threads"}}};
}

SuiteDefinition coalescing_suite() {
  return {run_coalescing,
          {size_setting("n", two_to(22), two_to(24))},
          {{"strides", "Reading with a stride", "Only the bytes that are used count.", true, "stride"},
           {"offsets", "Reading from an offset",
            "A warp that starts inside a sector needs 5 of them, not 4. The cache hides most of that.", true,
            "offset"},
           {"structs", "Structs against arrays", "The kernel uses 2 of each particle's 8 floats.", true}}};
}

SuiteDefinition banks_suite() {
  return {run_banks,
          {size_setting("n", 4096, two_to(14))},
          {{"transpose", "Transposing n by n floats",
            "One cell of padding spreads a tile's column over all banks.", true},
           {"strides", "Shared memory read with a stride",
            "Stride 0 is a broadcast, and an odd stride has no conflict."}}};
}

SuiteDefinition latency_suite() {
  return {run_latency,
          {},
          {{"spaces", "The time of one hop",
            "A hop is a load and the sum that gives its address; in a register, one multiply and add. Global "
            "memory's three sizes suit the L1 cache, the L2 cache and neither."}}};
}

}  // namespace warpwalk::timing
