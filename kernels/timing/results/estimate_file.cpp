#include "kernels/timing/results/estimate_file.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/base/error.hpp"
#include "kernels/base/fields.hpp"
#include "kernels/base/mapped.hpp"
#include "kernels/compiler/source_scan.hpp"
#include "kernels/trace/trace_file_fields.hpp"
#include "messages/estimating.hpp"

// Traces hold these fields, so a change needs a new version. A field that is added to a struct and not to its
// list stops the build.
#define WARPWALK_ESTIMATE_FIELDS(Type, ...)      \
  template <typename Visit>                      \
  void visit_fields(Visit& visit, Type& whole) { \
    auto& [__VA_ARGS__] = whole;                 \
    visit(__VA_ARGS__);                          \
  }

namespace warpwalk::compiler {
WARPWALK_ESTIMATE_FIELDS(KernelResources, registers, barriers, shared_bytes, stack_bytes, spill_store_bytes,
                         spill_load_bytes)
WARPWALK_ESTIMATE_FIELDS(CodeLine, text, place)
WARPWALK_ESTIMATE_FIELDS(KernelCode, name, architecture, optimised, assembled, resources, ptx, sass)
}  // namespace warpwalk::compiler

namespace warpwalk::run {
WARPWALK_ESTIMATE_FIELDS(SmResource, per_block, per_sm, blocks)
WARPWALK_ESTIMATE_FIELDS(Occupancy, blocks_per_sm, threads, registers, shared_bytes, most_blocks)
}  // namespace warpwalk::run

namespace warpwalk::results {

WARPWALK_ESTIMATE_FIELDS(LineEstimate, place, counts, time_share)
WARPWALK_ESTIMATE_FIELDS(WarpSpan, warp, start, end, state, place)
WARPWALK_ESTIMATE_FIELDS(SchedulerTimeline, warps, cycles, issue_share, spans)
WARPWALK_ESTIMATE_FIELDS(RunEstimate, label, size, estimate_us, files, kernels, launches)
WARPWALK_ESTIMATE_FIELDS(CardSummary, name, title, calibrated, median_error, sms, fp32_gflops, fp64_gflops,
                         memory_gb_per_s)
WARPWALK_ESTIMATE_FIELDS(Estimate, card, runs)
#undef WARPWALK_ESTIMATE_FIELDS

template <typename Visit>
void visit_fields(Visit& visit, Counts& whole) {
  auto& [instructions, flops, fp64_flops, sectors, ideal_sectors, passes, ideal_passes, l1_bytes, l2_bytes,
         device_bytes] = whole;
  for (double& count : instructions) visit(count);
  visit(flops, fp64_flops, sectors, ideal_sectors, passes, ideal_passes, l1_bytes, l2_bytes, device_bytes);
}

template <typename Visit>
void visit_fields(Visit& visit, LaunchEstimate& whole) {
  auto& [kernel, code, grid, block, shared_bytes, repeats, estimate_us, overhead_us, limit, why, caveats,
         busy, warp_time, registers, occupancy, resident_blocks, busy_sms, waves, sampled_blocks, total,
         lines, timelines] = whole;
  auto sentences = mapped<std::string>(caveats, &Message::value);
  visit(kernel, code, grid, block, shared_bytes, repeats, estimate_us, overhead_us, limit, why.value,
        sentences);
  caveats.assign(sentences.begin(), sentences.end());
  for (double& share : busy) visit(share);
  for (double& share : warp_time) visit(share);
  visit(registers, occupancy, resident_blocks, busy_sms, waves, sampled_blocks, total, lines, timelines);
}

namespace {

constexpr std::string_view estimate_signature = "WWE";
constexpr char estimate_version = 1;

// Visits every field, and keeps the last flaw that it finds.
class EstimateChecker {
 public:
  template <typename... Values>
  void operator()(Values&... values) {
    (walk(values), ...);
  }

  std::string_view flaw;

 private:
  // Far more blocks, warps or SMs than a card has. A view draws each.
  static constexpr std::uint32_t most_parts = 4096;

  template <typename T>
  void walk(T& value) {
    check(value);
    if constexpr (ElementList<T>) {
      for (auto& element : value) walk(element);
    } else if constexpr (std::is_class_v<T> && !ByteString<T>) {
      visit_fields(*this, value);
    }
  }

  void expect(bool holds, std::string_view otherwise) {
    if (!holds) flaw = otherwise;
  }

  template <typename T>
  static void check(const T& /*any*/) {}
  void check(double figure) { expect(std::isfinite(figure), "a figure is no number"); }
  void check(const Place& place) { expect(place.file < run_->files.size(), "a line is in no file"); }
  void check(const Dim3& size) { expect(size.count() != 0, "a launch is empty"); }
  void check(const Estimate& estimate) {
    expect(!estimate.runs.empty(), "it has no run");
    expect(estimate.card.sms <= most_parts, "its card has too many SMs");
  }
  void check(const RunEstimate& run) { run_ = &run; }
  void check(const LaunchEstimate& launch) {
    expect(launch.code < run_->kernels.size(), "a launch has no kernel");
    expect(static_cast<std::size_t>(launch.limit) < limit_names.size(), "a limit is of no known kind");
    expect(std::max({launch.resident_blocks, launch.busy_sms, launch.occupancy.blocks_per_sm,
                     launch.occupancy.most_blocks}) <= most_parts,
           "a launch has too many blocks at once");
  }
  void check(const SchedulerTimeline& timeline) {
    expect(timeline.warps <= most_parts, "a scheduler has too many warps");
    for (const WarpSpan& span : timeline.spans) {
      expect(span.warp < timeline.warps && span.start <= span.end && span.end <= timeline.cycles &&
                 static_cast<std::size_t>(span.state) < warp_state_names.size(),
             "a warp lies outside its timeline");
    }
  }

  const RunEstimate* run_ = nullptr;
};

}  // namespace

std::string encode_estimate(Estimate estimate) {
  for (RunEstimate& run : estimate.runs) {
    Audience audience;
    if (!run.files.empty()) audience.language = compiler::language_of(run.files.front());
    for (LaunchEstimate& launch : run.launches) {
      launch.why = launch.why.text(audience);
      for (Message& caveat : launch.caveats) caveat = caveat.text(audience);
    }
  }
  FieldWriter write;
  write(estimate);
  return std::string(estimate_signature) + estimate_version + write.bytes();
}

Estimate decode_estimate(std::string_view bytes, const std::string& name) {
  const auto damaged = [&](std::string_view flaw) {
    return InputError(name, 0, msg::estimate_damaged(flaw));
  };
  const std::size_t start = estimate_signature.size();
  if (!bytes.starts_with(estimate_signature) || bytes.size() == start || bytes[start] == 0)
    throw damaged("it does not start as one");
  if (bytes[start] != estimate_version) throw InputError(name, 0, msg::newer_estimate());
  Estimate estimate;
  FieldReader read(bytes.substr(start + 1));
  read(estimate);
  if (!read.read_exactly()) throw damaged("it has the wrong fields");
  EstimateChecker check;
  check(estimate);
  if (!check.flaw.empty()) throw damaged(check.flaw);
  return estimate;
}

}  // namespace warpwalk::results
