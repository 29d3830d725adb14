// The triad suite: a kernel at the speed of the card's memory, against the copies that feed it.
#include <algorithm>
#include <cmath>

#include "kernels/devices/gpu/host_memory.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/suites/definitions.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

constexpr float scale = 3;  // As in the launch files.
// Host memory that is pinned or unified is scarce, and a larger size would show nothing new.
constexpr std::int64_t most_through_host = two_to(24);

// a, b and c, each padded so that the next can be loaded 16 bytes at a time.
class ThreeArrays {
 public:
  explicit ThreeArrays(std::int64_t n) : n_(n), pitch_((n + 63) / 64 * 64) {}

  [[nodiscard]] std::int64_t n() const { return n_; }
  [[nodiscard]] std::size_t floats() const { return 3 * pitch_; }
  [[nodiscard]] std::size_t bytes_each() const { return n_ * sizeof(float); }
  [[nodiscard]] std::span<float> part(std::span<float> all, int k) const {
    return all.subspan(k * pitch_, n_);
  }
  [[nodiscard]] DeviceSpan part(CUdeviceptr start, int k) const {
    return {start + (k * pitch_ * sizeof(float)), bytes_each()};
  }

  [[nodiscard]] KernelCall call(const char* kernel, CUdeviceptr start,
                                std::int64_t threads = usual_width) const {
    return {kernel,
            {{"n", n_}, {"threads", threads}},
            {{"a", part(start, 0)}, {"b", part(start, 1)}, {"c", part(start, 2)}}};
  }

 private:
  std::int64_t n_;
  std::size_t pitch_;
};

class Triad {
 public:
  Triad(SuiteRun& run, std::int64_t n)
      : run_(run), layout_(n), a_(small_numbers<float>(n, 1)), b_(small_numbers<float>(n, 2)), c_(n) {
    loop();
    if (!run.has_gpu()) return;
    on_gpu_.emplace(run.bench().driver(), layout_.floats() * sizeof(float));
    copy_in(a_, b_);
  }

  void time_cpu() {
    run_.time_cpu(row(cpu_loop, 3), [&] { loop(); });
  }

  void time_kernels(std::int64_t threads = usual_width) {
    if (!on_gpu_) return;
    for (const auto& [label, kernel] : {std::pair{"plain", "stream_triad"}, {"tuned", "wide_triad"}})
      run_.time_kernel(label, 3 * layout_.bytes_each(), layout_.call(kernel, on_gpu_->address(), threads),
                       {part(2), c_});
  }

  void time_device_copy() {
    if (on_gpu_)
      run_.time_gpu(row("a plain copy", 2), [&] { run_.bench().copy(part(2), part(0)); }, {part(2), a_});
  }

  void time_stages() {
    std::vector<float> pageable(layout_.floats());
    const auto pinned = gpu::pinned_memory<float>(run_.bench().driver(), layout_.floats());
    run_.time_kernel("the kernel", 3 * layout_.bytes_each(), layout_.call("wide_triad", on_gpu_->address()),
                     {part(2), c_});
    time_copies("pageable", pageable);
    time_copies("pinned", pinned.items());
  }

  void time_whole_jobs() {
    std::vector<float> pageable(layout_.floats());
    time_with_copies("pageable", pageable);
    time_with_copies("pinned", gpu::pinned_memory<float>(run_.bench().driver(), layout_.floats()).items());
    time_unified();
  }

 private:
  void loop() {
    std::ranges::transform(a_, b_, c_.begin(), [](float a, float b) { return a + (scale * b); });
  }

  [[nodiscard]] Row row(std::string label, std::size_t arrays, std::string source = "") const {
    return {std::move(label), {{"n", layout_.n()}}, arrays * layout_.bytes_each(), std::move(source)};
  }

  [[nodiscard]] DeviceSpan part(int k) const { return layout_.part(on_gpu_->address(), k); }

  // The inputs, and NaN for the result.
  void fill(std::span<float> host) const {
    std::ranges::copy(a_, layout_.part(host, 0).begin());
    std::ranges::copy(b_, layout_.part(host, 1).begin());
    std::ranges::fill(layout_.part(host, 2), NAN);
  }

  [[nodiscard]] bool has_result(std::span<float> host) const {
    return std::ranges::equal(layout_.part(host, 2), c_);
  }

  void copy_in(std::span<const float> a, std::span<const float> b) const {
    run_.bench().driver().copy_in(part(0).address, a.data(), a.size_bytes());
    run_.bench().driver().copy_in(part(1).address, b.data(), b.size_bytes());
  }

  void copy_out(std::span<float> c) const {
    run_.bench().driver().copy_out(c.data(), part(2).address, c.size_bytes());
  }

  void time_copies(const std::string& kind, std::span<float> host) {
    Bench& bench = run_.bench();
    fill(host);
    run_.time_gpu(row("a and b in, " + kind, 2),
                  [&] { copy_in(layout_.part(host, 0), layout_.part(host, 1)); }, {part(1), b_});
    run_.measure(row("c out, " + kind, 1),
                 {[&] { return bench.milliseconds([&] { copy_out(layout_.part(host, 2)); }); },
                  [&] { return has_result(host); }});
  }

  void time_with_copies(const std::string& kind, std::span<float> host) {
    const Workload triad = run_.bench().load(layout_.call("wide_triad", on_gpu_->address()));
    fill(host);
    const auto job = [&] {
      copy_in(layout_.part(host, 0), layout_.part(host, 1));
      triad.launch();
      copy_out(layout_.part(host, 2));
    };
    run_.measure(row(kind, 3, "wide_triad"),
                 {[&] { return host_milliseconds(job); }, [&] { return has_result(host); },
                  [&] { run_.bench().poison(*on_gpu_); }});
  }

  void time_unified() {
    const gpu::Driver& driver = run_.bench().driver();
    const Row unified = row("unified", 3, "wide_triad");
    if (driver.attribute(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY) == 0) {
      run_.skip(unified, "this GPU has no unified memory");
      return;
    }
    if (driver.attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) == 0)
      run_.remarks().notice(msg::no_page_faults());
    const auto memory = gpu::unified_memory<float>(driver, layout_.floats());
    const Workload triad = run_.bench().load(layout_.call("wide_triad", memory.address()));
    const auto job = [&] {
      triad.launch();
      driver.wait();
      // Reading a float of each page brings the page back.
      constexpr std::int64_t page = 1024;
      const volatile float* c = layout_.part(memory.items(), 2).data();
      for (std::int64_t i = 0; i < layout_.n(); i += page) [[maybe_unused]]
        const float seen = c[i];
    };
    const auto from_the_host = [&] {
      fill(memory.items());
      return host_milliseconds(job);
    };
    run_.measure(unified, {from_the_host, [&] { return has_result(memory.items()); }});
  }

  SuiteRun& run_;
  ThreeArrays layout_;
  std::vector<float> a_;
  std::vector<float> b_;
  std::vector<float> c_;
  std::optional<gpu::Memory> on_gpu_;
};

void run_triad(SuiteRun& run) {
  const std::int64_t n = run.setting("n");
  const auto time_on_the_card = [&](std::int64_t size) {
    Triad triad(run, size);
    triad.time_cpu();
    triad.time_kernels();
    triad.time_device_copy();
  };
  if (run.begin("kernels")) time_on_the_card(n);
  if (run.begin("copies") && run.has_gpu()) Triad(run, std::min(n, most_through_host)).time_stages();
  if (run.begin("memory")) {
    Triad triad(run, std::min(n, most_through_host));
    triad.time_cpu();
    if (run.has_gpu()) triad.time_whole_jobs();
  }
  if (run.begin("sizes")) std::ranges::for_each(doublings(two_to(16), n), time_on_the_card);
  if (!run.begin("widths") || !run.has_gpu()) return;
  Triad triad(run, n);
  for (const std::int64_t width : doublings(32, 1024)) triad.time_kernels(width);
}

}  // namespace

SuiteDefinition triad_suite() {
  const std::string counted = "The triad moves three arrays, and a copy two.";
  return {run_triad,
          {size_setting("n", two_to(24), two_to(28))},
          {{"kernels", "c = a + s * b, on the card", counted, true},
           {"copies", "The kernel against its copies",
            "The driver copies pageable memory through a pinned buffer of its own."},
           {"memory", "The whole job, from host to host",
            "By the host's clock. Unified memory moves a page when it is first touched."},
           {"sizes", "The triad by size", counted, true, "n"},
           {"widths", "The triad by block width", "Wide loads keep memory busy with fewer threads.", true,
            "threads"}}};
}

}  // namespace warpwalk::timing
