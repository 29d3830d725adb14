// The stream suite: a file far larger than the buffers, summed chunk by chunk.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <span>
#include <thread>
#include <vector>

#include "kernels/devices/gpu/host_memory.hpp"
#include "kernels/devices/gpu/stream.hpp"
#include "kernels/timing/chunked_file.hpp"
#include "kernels/timing/results/result.hpp"
#include "kernels/timing/sampling.hpp"
#include "kernels/timing/suites/definitions.hpp"
#include "messages/timing.hpp"

namespace warpwalk::timing {
namespace {

// Of the file's pages: a few may come or go for reasons of the system's.
constexpr double stray_share = 0.1;

constexpr std::uint64_t most_marked_chunks = 10;

// One thread copies out of the page cache far more slowly than the GPU takes the data.
unsigned readers() { return std::clamp(std::thread::hardware_concurrency(), 1U, 8U); }

// A file's chunks on their way through the GPU: read, copy, then map and sum. Two slots are all its memory.
// Everything here throws InputError, and returns when the GPU is done.
class Pipeline {
 public:
  Pipeline(Bench& bench, const ChunkedFile& file, std::int64_t steps)
      : bench_(bench),
        file_(file),
        steps_(steps),
        total_(bench.driver(), sizeof(std::uint64_t)),
        slots_{Slot(bench.driver(), file.words_in(0)), Slot(bench.driver(), file.words_in(0))},
        origin_(bench.driver()) {
    for (Slot& slot : slots_) {
      slot.whole = load(slot, file.words_in(0));
      slot.last = load(slot, file.words_in(file.chunks() - 1));
    }
    while (marks_.size() < std::min(file.chunks(), most_marked_chunks)) marks_.emplace_back(bench.driver());
  }

  // Through the whole file. Unless it `overlaps` two chunks, it waits for each.
  void pass(bool overlaps) {
    total_.fill(0);
    // The host's clock and the GPU's are set side by side here.
    origin_.record();
    origin_.wait();
    const auto start = std::chrono::steady_clock::now();
    const auto now = [&] {
      return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    };
    for (std::uint64_t chunk = 0; chunk < file_.chunks(); ++chunk) {
      const auto number = static_cast<std::uint32_t>(overlaps ? chunk % 2 : 0);
      const Slot& slot = slots_.at(number);
      Marks* marks = chunk < marks_.size() ? &marks_[chunk] : nullptr;
      // The host's buffer is free once its copy is done. The stream's order guards the GPU's buffer.
      slot.copied.wait();
      const double read_start = now();
      file_.read(chunk, slot.host.items(), readers());
      if (marks != nullptr) {
        marks->read = {"read", static_cast<std::uint32_t>(chunk), number, read_start, now()};
        marks->begun.record(slot.stream.handle());
      }
      copy(slot, chunk);
      slot.copied.record(slot.stream.handle());
      if (marks != nullptr) marks->copied.record(slot.stream.handle());
      launch(slot, chunk);
      if (marks != nullptr) marks->summed.record(slot.stream.handle());
      if (!overlaps) slot.stream.wait();
    }
    for (const Slot& slot : slots_) slot.stream.wait();
  }

  // One stage, as often as the file needs it. The last two use the first chunk throughout.
  void only_read() const {
    for (std::uint64_t chunk = 0; chunk < file_.chunks(); ++chunk)
      file_.read(chunk, slots_.at(chunk % 2).host.items(), readers());
  }

  void only_copy() const {
    for (std::uint64_t chunk = 0; chunk < file_.chunks(); ++chunk) copy(slots_[0], chunk);
    slots_[0].stream.wait();
  }

  void only_launch() const {
    for (std::uint64_t chunk = 0; chunk < file_.chunks(); ++chunk) launch(slots_[0], chunk);
    slots_[0].stream.wait();
  }

  // Copies the first chunk in, and holds the kernel to the host's loop on the start of it.
  bool agrees_with_host() {
    const Slot& slot = slots_[0];
    file_.read(0, slot.host.items(), readers());
    bench_.poison(slot.device);
    copy(slot, 0);
    slot.stream.wait();
    const std::size_t words = std::min<std::size_t>(file_.words_in(0), 10'000);
    bench_.poison(total_);
    load(slot, words).clear_and_launch();
    return total() == map_and_sum(slot.host.items().first(words), steps_);
  }

  [[nodiscard]] std::uint64_t total() const { return total_.read<std::uint64_t>(1).front(); }

  // The first chunks of the last pass.
  [[nodiscard]] std::vector<results::TimedSpan> spans() const {
    std::vector<results::TimedSpan> spans;
    for (const Marks& marks : marks_) {
      const results::TimedSpan& read = marks.read;
      const double copied = marks.copied.milliseconds_since(origin_);
      spans.push_back(read);
      spans.push_back({"copy", read.chunk, read.slot, marks.begun.milliseconds_since(origin_), copied});
      spans.push_back({"kernel", read.chunk, read.slot, copied, marks.summed.milliseconds_since(origin_)});
    }
    return spans;
  }

 private:
  struct Slot {
    Slot(const gpu::Driver& driver, std::size_t words)
        : host(gpu::pinned_memory<std::uint32_t>(driver, words)),
          device(driver, words * sizeof(std::uint32_t)),
          copied(driver),
          stream(driver) {}

    gpu::HostMemory<std::uint32_t> host;
    gpu::Memory device;
    gpu::Event copied;
    gpu::Stream stream;  // After the memory, so that its work ends before that goes.
    Workload whole;
    Workload last;  // The file's last chunk may be shorter.
  };

  // Around a chunk's copy and kernel.
  struct Marks {
    explicit Marks(const gpu::Driver& driver) : begun(driver), copied(driver), summed(driver) {}

    gpu::Event begun;
    gpu::Event copied;
    gpu::Event summed;
    results::TimedSpan read;
  };

  Workload load(const Slot& slot, std::size_t words) {
    return bench_.load({"map_and_sum",
                        {{"n", words}, {"steps", steps_}, {"threads", 256}, {"each", 32}},
                        {{"chunk", slot.device}, {"total", total_}}});
  }

  void copy(const Slot& slot, std::uint64_t chunk) const {
    const gpu::Driver& driver = bench_.driver();
    driver.check(
        driver.cuMemcpyHtoDAsync(slot.device.address(), slot.host.items().data(),
                                 file_.words_in(chunk) * sizeof(std::uint32_t), slot.stream.handle()),
        "receiving data");
  }

  void launch(const Slot& slot, std::uint64_t chunk) const {
    (chunk + 1 == file_.chunks() ? slot.last : slot.whole).launch(slot.stream.handle());
  }

  Bench& bench_;
  const ChunkedFile& file_;
  std::int64_t steps_;
  gpu::Memory total_;
  std::array<Slot, 2> slots_;
  gpu::Event origin_;
  std::deque<Marks> marks_;
};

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
    if (is_cached && share < 1 - stray_share) run_.remarks().notice(msg::file_not_cached());
    const auto timed = [&](bool reads, const std::function<void()>& work) {
      return [=, this] {
        if (reads && !is_cached) file_.evict();
        return host_milliseconds(work);
      };
    };
    const auto agrees = [&] { return pipeline.agrees_with_host(); };
    const auto time_way = [&](const char* label, bool overlaps) {
      std::uint64_t total = 0;
      // The first total at so many steps is what the others are held to.
      const auto is_right = [&] {
        return total = pipeline.total(), totals_.emplace(steps, total).first->second == total && agrees();
      };
      results::TimedRun& run = run_.measure(row(label, steps, "map_and_sum"),
                                            {timed(true, [&] { pipeline.pass(overlaps); }), is_right});
      if (!run.untimed.empty()) return;
      run.size += fmt::format(", total = {}", total);
      run.spans = pipeline.spans();
    };
    time_way("waiting for each sum", false);
    time_way("two slots", true);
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

std::uint64_t map_and_sum(std::span<const std::uint32_t> words, std::int64_t steps) {
  std::uint64_t total = 0;
  for (std::uint32_t word : words) {
    for (std::int64_t step = 0; step < steps; ++step) {
      word = (word ^ (word >> 15)) * 0x2c1b3c6dU;
      word = ((word ^ (word >> 12)) * 0x297a2d39U) + 1;
    }
    total += word;
  }
  return total;
}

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

}  // namespace warpwalk::timing
