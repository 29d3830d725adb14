// The suites that fold many numbers into few, beside CUB: reduce, dot and histogram.
#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/timing/suites/definitions.hpp"

namespace warpwalk::timing {
namespace {

constexpr std::int64_t least_swept = two_to(16);

struct Version {
  const char* label;
  const char* kernel;
  std::int64_t each = 0;  // Elements a thread, where that is a parameter.
  int totals = 0;         // That blocks add to. With none, they leave partial sums.
};

constexpr auto versions = std::to_array<Version>({{"1 modulo test", "sum_modulo"},
                                                  {"2 packed threads", "sum_packed"},
                                                  {"3 sequential", "sum_sequential"},
                                                  {"4 add on load", "sum_add_on_load"},
                                                  {"5 last warp, volatile", "sum_volatile_warp"},
                                                  {"5 last warp", "sum_last_warp"},
                                                  {"6 unrolled", "sum_unrolled"},
                                                  {"7 many a thread", "sum_many_each", 16},
                                                  {"8 shuffles", "sum_shuffle", 16},
                                                  {"9 cooperative groups", "sum_groups", 16},
                                                  {"10 wide loads", "sum_wide_loads"},
                                                  {"11 one pass", "sum_one_pass", 0, 1},
                                                  {"12 two totals", "sum_two_totals", 0, 2}});

template <typename T>
class Sums {
 public:
  Sums(SuiteRun& run, std::string type)
      : run_(run),
        type_(std::move(type)),
        x_(small_numbers<T>(run.setting("n"), 1)),
        on_gpu_(uploaded(run, x_)) {}

  void add_up(std::int64_t n) { sum_[0] = std::accumulate(x_.begin(), x_.begin() + n, T{}); }

  void time_cpu(std::int64_t n) {
    run_.time_cpu({cpu_loop, {{"n", n}}, n * sizeof(T)}, [&] { add_up(n); });
  }

  // A version that leaves partial sums is launched again on those, until one is left.
  void time_version(const Version& version, std::int64_t n, std::int64_t threads) {
    if (!on_gpu_) return;
    constexpr std::size_t alignment = 256;
    const gpu::Memory sums(run_.bench().driver(), (2 * n * sizeof(T) / threads) + (8 * alignment));
    spec::NamedValues values{{"n", n}, {"threads", threads}};
    if (version.each != 0) values["each"] = version.each;
    const Row row{version.label, values, n * sizeof(T), version.kernel};
    if (version.totals == 2) return time_in_turns(row, sums);
    std::vector<Workload> passes;
    DeviceSpan from = *on_gpu_;
    DeviceSpan to{sums.address(), sizeof(T)};
    while (true) {
      passes.push_back(run_.bench().load({version.kernel,
                                          values,
                                          {{"x", from}, {version.totals == 1 ? "total" : "partial", to}},
                                          "NUMBER=" + type_}));
      const std::uint64_t left = passes.back().blocks();
      if (version.totals == 1 || left == 1) break;
      values["n"] = static_cast<std::int64_t>(left);
      from = to;
      to.address += ((left * sizeof(T) / alignment) + 1) * alignment;
    }
    run_.time_gpu(
        row, [&] { std::ranges::for_each(passes, &Workload::clear_and_launch); }, {to, sum_}, Cache::cold,
        sums);
  }

  void time_library(const char* label, const std::string& prefix, std::int64_t n) {
    if (!on_gpu_) return;
    const gpu::Memory sum(run_.bench().driver(), sizeof(T));
    run_.time_baseline({label, {{"n", n}}, n * sizeof(T)}, prefix + type_, *on_gpu_, *on_gpu_, {sum, sum_});
  }

 private:
  // Only the first sum has its total cleared for it. Any later one is right only if the one before cleared
  // it.
  void time_in_turns(const Row& row, const gpu::Memory& memory) {
    Bench& bench = run_.bench();
    const std::array totals{DeviceSpan(memory.address(), sizeof(T)),
                            DeviceSpan(memory.address() + sizeof(T), sizeof(T))};
    const auto into = [&](std::size_t k) {
      return bench.load({row.source,
                         row.parameters,
                         {{"x", *on_gpu_}, {"total", totals.at(k)}, {"next_total", totals.at(1 - k)}},
                         "NUMBER=" + type_});
    };
    const std::array turns{into(0), into(1)};
    std::size_t last = 1;
    run_.measure(row, {[&] { return bench.milliseconds([&] { turns.at(last = 1 - last).launch(); }); },
                       [&] { return bench.holds(totals.at(last), std::as_bytes(std::span(sum_))); },
                       [&] {
                         bench.poison(memory);
                         memory.fill_part(0, sizeof(T), 0);
                       }});
  }

  SuiteRun& run_;
  std::string type_;
  std::vector<T> x_;
  std::optional<gpu::Memory> on_gpu_;
  std::vector<T> sum_{T{}};
};

template <typename T>
void time_sums(SuiteRun& run, const std::string& type) {
  const bool sweeps_widths = type == "float" && run.wants("widths");
  if (!run.wants(type) && !run.wants(type + "-sizes") && !sweeps_widths) return;
  const std::int64_t n = run.setting("n");
  const std::int64_t threads = run.setting("threads");
  Sums<T> sums(run, type);
  if (run.begin(type)) {
    sums.time_cpu(n);
    for (const Version& version : versions) sums.time_version(version, n, threads);
    sums.time_library("CUB", "cub_", n);
    sums.time_library("Thrust", "thrust_", n);
  }
  if (run.begin(type + "-sizes")) {
    for (const std::int64_t size : doublings(least_swept, n)) {
      sums.time_cpu(size);
      for (const Version& version : {versions.front(), versions.at(11), versions.back()})
        sums.time_version(version, size, threads);
      sums.time_library("CUB", "cub_", size);
    }
  }
  if (!sweeps_widths || !run.begin("widths")) return;
  sums.add_up(n);
  for (const std::int64_t width : doublings(64, 1024)) {
    for (const Version& version : {versions.at(0), versions.at(2), versions.at(8), versions.at(11)})
      sums.time_version(version, n, width);
  }
}

void run_reduce(SuiteRun& run) {
  time_sums<int>(run, "int");
  time_sums<float>(run, "float");
  time_sums<double>(run, "double");
}

void run_dot(SuiteRun& run) {
  const std::int64_t most = run.setting("n");
  const auto a = small_numbers<float>(most, 1);
  const auto b = small_numbers<float>(most, 2);
  std::vector<float> dot{0};
  const std::optional<gpu::Memory> in_a = uploaded(run, a);
  const std::optional<gpu::Memory> in_b = uploaded(run, b);
  const std::optional<gpu::Memory> total = uploaded(run, dot);
  const auto multiply = [&](std::int64_t n) {
    dot[0] = std::inner_product(a.begin(), a.begin() + n, b.begin(), 0.0F);
  };
  const auto time_kernels = [&](std::int64_t n, std::int64_t threads) {
    const std::map<std::string, DeviceSpan> buffers{{"a", *in_a}, {"b", *in_b}, {"total", *total}};
    const auto bytes = 2 * sizeof(float) * n;
    run.time_kernel("tree", bytes, {"block_dot", {{"n", n}, {"threads", threads}}, buffers}, {*total, dot});
    run.time_kernel("tuned", bytes, {"wide_dot", {{"n", n}, {"threads", threads}, {"each", 8}}, buffers},
                    {*total, dot});
  };
  const auto time_all = [&](std::int64_t n) {
    const auto bytes = 2 * sizeof(float) * n;
    run.time_cpu({cpu_loop, {{"n", n}}, bytes}, [&] { multiply(n); });
    if (!run.has_gpu()) return;
    time_kernels(n, run.setting("threads"));
    run.time_baseline({"CUB", {{"n", n}}, bytes}, "cub_dot", *in_a, *in_b, {*total, dot});
  };
  if (run.begin("kernels")) time_all(most);
  if (run.begin("sizes")) std::ranges::for_each(doublings(least_swept, most), time_all);
  if (!run.begin("widths") || !run.has_gpu()) return;
  multiply(most);
  for (const std::int64_t width : doublings(32, 1024)) time_kernels(most, width);
}

class Histograms {
 public:
  Histograms(SuiteRun& run, bool is_skewed) : run_(run), degrees_(run.setting("n")) {
    QuickRandom random(1);
    for (int& reading : degrees_)
      reading = static_cast<int>(is_skewed && random.below(10) != 0 ? 25 : random.below(100));
    in_ = uploaded(run, degrees_);
    out_ = uploaded(run, bins_);
  }

  void count(std::int64_t n) {
    std::ranges::fill(bins_, 0);
    for (std::int64_t i = 0; i < n; ++i) ++bins_[degrees_[i] / 10];
  }

  void time_all(std::int64_t n) {
    run_.time_cpu({cpu_loop, {{"n", n}}, n * sizeof(int)}, [&] { count(n); });
    if (!in_) return;
    time_kernel("global atomics", "global_histogram", {{"n", n}, {"threads", run_.setting("threads")}});
    time_block_bins(n, run_.setting("threads"));
    run_.time_baseline({"CUB", {{"n", n}}, n * sizeof(int)}, "cub_histogram", *in_, *in_, {*out_, bins_});
  }

  void time_block_bins(std::int64_t n, std::int64_t threads) {
    time_kernel("bins for each block", "histogram", {{"n", n}, {"threads", threads}});
    time_kernel("tuned", "wide_histogram", {{"n", n}, {"threads", threads}, {"each", 64}});
  }

 private:
  void time_kernel(const char* label, const char* kernel, const spec::NamedValues& values) {
    const auto bytes = values.at("n") * sizeof(int);
    run_.time_kernel(label, bytes, {kernel, values, {{"degrees", {in_->address(), bytes}}, {"bins", *out_}}},
                     {*out_, bins_});
  }

  SuiteRun& run_;
  std::vector<int> degrees_;
  std::vector<int> bins_ = std::vector<int>(10);
  std::optional<gpu::Memory> in_;
  std::optional<gpu::Memory> out_;
};

void run_histogram(SuiteRun& run) {
  const std::int64_t n = run.setting("n");
  Histograms uniform(run, false);
  if (run.begin("uniform")) uniform.time_all(n);
  if (run.begin("skewed")) Histograms(run, true).time_all(n);
  if (run.begin("sizes")) {
    for (const std::int64_t size : doublings(least_swept, n)) uniform.time_all(size);
  }
  if (!run.begin("widths") || !run.has_gpu()) return;
  uniform.count(n);
  for (const std::int64_t width : doublings(32, 1024)) uniform.time_block_bins(n, width);
}

std::vector<spec::Setting> fold_settings() {
  return {size_setting("n", two_to(26), two_to(30)),
          {"threads", "threads per block", usual_width, 64, 1024, 1, doublings(64, 1024), 1024}};
}

}  // namespace

SuiteDefinition reduce_suite() {
  const std::string note =
      "Each time covers the whole sum: every pass, and clearing a total. Thrust's also covers allocating, "
      "and a trip to the host.";
  const std::string by_size = "Small sums take little more than their launches.";
  return {run_reduce,
          fold_settings(),
          {{"int", "Summing ints", note, true},
           {"float", "Summing floats", note, true},
           {"double", "Summing doubles", note, true},
           {"int-sizes", "Summing ints, by size", by_size, true, "n"},
           {"float-sizes", "Summing floats, by size", by_size, true, "n"},
           {"widths", "Summing floats, by block width", "A wider block has a deeper tree.", true, "threads"}},
          "cub_sum"};
}

SuiteDefinition dot_suite() {
  const std::string note = "Each time covers clearing the total.";
  return {run_dot,
          fold_settings(),
          {{"kernels", "The dot product of floats", note, true},
           {"sizes", "The dot product by size", note, true, "n"},
           {"widths", "The dot product by block width", "Each block ends with one atomic.", true, "threads"}},
          "cub_dot"};
}

SuiteDefinition histogram_suite() {
  const std::string note = "Each time covers clearing the bins.";
  return {run_histogram,
          fold_settings(),
          {{"uniform", "Ten bins, evenly filled", note, true},
           {"skewed", "Ten bins, nine readings in ten alike", note, true},
           {"sizes", "Ten even bins, by size", note, true, "n"},
           {"widths", "Ten even bins, by block width", "Each block ends with ten global atomics.", true,
            "threads"}},
          "cub_histogram"};
}

}  // namespace warpwalk::timing
