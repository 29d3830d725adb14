// The stream suite: a file far larger than the buffers, summed chunk by chunk.
#include <fmt/format.h>

#include "kernels/timing/pipeline.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/suites/definitions.hpp"

namespace warpwalk {
namespace {

// Of the file's pages: a few may come or go for reasons of the system's.
constexpr double stray_share = 0.1;

class Stream {
 public:
  Stream(SuiteRun& run, const ChunkedFile& file) : run_(run), file_(file) {}

  void time_cpu() {
    std::vector<std::uint32_t> words(file_.words_in(0));
    run_.time_cpu(row(cpu_loop, 1), [&] {
      totals_[1] = 0;
      for (std::uint64_t chunk = 0; chunk < file_.chunks(); ++chunk) {
        file_.read(chunk, words);
        totals_[1] += map_and_sum(std::span(words).first(file_.words_in(chunk)), 1);
      }
    });
  }

  void time_gpu(std::int64_t steps, bool is_cached) {
    Pipeline pipeline(run_.bench(), file_, steps);
    is_cached ? pipeline.only_read() : file_.evict();
    const double share = file_.cached_share();
    if (!is_cached && share > stray_share) {
      run_.skip(row("from the disk", steps), "the system keeps this file in memory");
      return;
    }
    if (is_cached && share < 1 - stray_share)
      run_.remarks().notice("This file does not stay in the page cache, so every chart reads from the disk.");
    const auto timed = [&](bool reads, const std::function<void()>& work) {
      return [=, this] {
        if (reads && !is_cached) file_.evict();
        return host_milliseconds(work);
      };
    };
    const auto agrees = [&] { return pipeline.agrees_with_host(); };
    const auto time_way = [&](const char* label, void (Pipeline::*way)()) {
      std::uint64_t total = 0;
      // The first total at so many steps is what the others are held to.
      const auto is_right = [&] {
        return total = pipeline.total(), totals_.emplace(steps, total).first->second == total && agrees();
      };
      TimedRun& run =
          run_.measure(row(label, steps, "map_and_sum"), {timed(true, [&] { (pipeline.*way)(); }), is_right});
      if (!run.untimed.empty()) return;
      run.size += fmt::format(", total = {}", total);
      run.spans = pipeline.spans();
    };
    time_way("waiting for each sum", &Pipeline::wait_for_each);
    time_way("two slots", &Pipeline::keep_two_going);
    const auto time_stage = [&](const char* label, bool reads, const std::function<void()>& stage) {
      run_.measure(row(label, steps, "map_and_sum"), {timed(reads, stage), agrees});
    };
    time_stage("reads alone", true, [&] { pipeline.only_read(); });
    time_stage("copies alone", false, [&] { pipeline.only_copy(); });
    time_stage("kernels alone", false, [&] { pipeline.only_launch(); });
  }

 private:
  [[nodiscard]] Row row(const char* label, std::int64_t steps, const char* source = "") const {
    return {label, {{"steps", steps}, {"chunks", file_.chunks()}}, file_.size(), source};
  }

  SuiteRun& run_;
  const ChunkedFile& file_;
  std::map<std::int64_t, std::uint64_t> totals_;  // By steps.
};

void run_stream(SuiteRun& run) {
  const auto chunk_bytes = static_cast<std::size_t>(run.setting("chunk")) << 20;
  std::optional<ChunkedFile> file;
  if (!run.file().empty()) {
    file.emplace(std::filesystem::path(run.file()), chunk_bytes);
  } else if (run.has_gpu() || run.wants("1-step")) {
    run.announce(fmt::format("Writing a temporary file of {} MB", run.setting("megabytes")));
    file.emplace(static_cast<std::uint64_t>(run.setting("megabytes")) << 20, chunk_bytes);
  } else {
    return;
  }
  Stream stream(run, *file);
  if (run.begin("1-step")) {
    stream.time_cpu();
    if (run.has_gpu()) stream.time_gpu(1, true);
  }
  if (!run.has_gpu()) return;
  if (run.begin("200-steps")) stream.time_gpu(200, true);
  if (run.begin("800-steps")) stream.time_gpu(800, true);
  if (run.begin("uncached")) stream.time_gpu(800, false);
}

}  // namespace

SuiteDefinition stream_suite() {
  const std::string note = "Both ways give the same total. Two slots can at best match the slowest stage.";
  return {run_stream,
          {size_setting("megabytes", 2048, two_to(24)), size_setting("chunk", 64, 1024)},
          {{"1-step", "A cached file, 1 step a word", note},
           {"200-steps", "A cached file, 200 steps a word", note},
           {"800-steps", "A cached file, 800 steps a word", note},
           {"uncached", "From the disk, 800 steps a word",
            "Once the disk is the slowest stage by far, overlap gains little."}},
          "",
          true};
}

}  // namespace warpwalk
