// The method that every suite follows: a run is admitted, checked, warmed up, sampled and checked again.
#pragma once

#include <span>

#include "kernels/timing/baseline.hpp"
#include "kernels/timing/bench.hpp"
#include "kernels/timing/suite.hpp"

namespace warpwalk::timing {

// What is known of a run before it is measured.
struct Row {
  std::string label;
  spec::NamedValues parameters;
  std::uint64_t bytes = 0;
  std::string source;
  double repeats = 1;  // Its times are given for one of them.
};

struct TimedWork {
  std::function<double()> run;  // Returns its milliseconds.
  std::function<bool()> is_right;
  std::function<void()> poison = [] {};
};

// Where the GPU leaves a result, and what it must be. The data is whole numbers, small enough that every
// order of adding is exact, so the bits must agree.
struct ExpectedBytes {
  DeviceSpan memory;
  std::span<const std::byte> bytes;

  template <typename T>
  ExpectedBytes(DeviceSpan where, const std::vector<T>& values)
      : memory(where), bytes(std::as_bytes(std::span(values))) {}
};

class SuiteRun {
 public:
  // The runs go into `timing`, whose charts and settings are chosen.
  SuiteRun(results::Timing& timing, const results::SuiteRequest& request, Bench* bench, std::string baseline,
           launch::Remarks& remarks)
      : timing_(timing),
        request_(request),
        bench_(bench),
        baseline_name_(std::move(baseline)),
        remarks_(remarks) {}

  [[nodiscard]] std::int64_t setting(const std::string& name) const { return timing_.settings.at(name); }
  [[nodiscard]] const std::string& file() const { return request_.file; }
  [[nodiscard]] bool has_gpu() const { return bench_ != nullptr; }
  [[nodiscard]] Bench& bench() const { return *bench_; }
  [[nodiscard]] launch::Remarks& remarks() const { return remarks_; }

  [[nodiscard]] bool wants(const std::string& chart) const;
  // If it is wanted, the runs that follow belong to it.
  bool begin(const std::string& chart);
  void announce(const std::string& stage) const { request_.progress(stage, ""); }

  // Each of these adds a run. What they return lasts until the next is added.
  results::TimedRun& measure(const Row& row, const TimedWork& work);
  results::TimedRun& skip(const Row& row, const std::string& why) { return add(row, {.untimed = why}); }

  // The loop runs at least once, since its result is what the GPU's is held to.
  void time_cpu(const Row& row, const std::function<void()>& loop);
  // `poisoned` is what else the work writes, if anything.
  void time_gpu(const Row& row, const std::function<void()>& queue, const ExpectedBytes& expected,
                Cache cache = Cache::cold, std::optional<DeviceSpan> poisoned = std::nullopt);
  void time_kernel(const std::string& label, std::uint64_t bytes, const KernelCall& call,
                   const ExpectedBytes& expected);
  void time_baseline(Row row, const std::string& function, DeviceSpan a, DeviceSpan b,
                     const ExpectedBytes& expected);

 private:
  results::TimedRun& add(const Row& row, results::TimedRun run);
  const std::string& first_error_of(const std::string& kernel);

  results::Timing& timing_;
  const results::SuiteRequest& request_;
  Bench* bench_;
  std::string baseline_name_;
  launch::Remarks& remarks_;
  std::string chart_;
  std::string heading_;
  int charts_begun_ = 0;
  std::map<std::string, std::string> first_errors_;
  std::optional<Baseline> baseline_;
  bool baseline_tried_ = false;
};

}  // namespace warpwalk::timing
