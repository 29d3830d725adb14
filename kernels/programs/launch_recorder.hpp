// Decides what a program's trace keeps of its launches, within one budget of memory.
//
// A launch that is repeated keeps its first few runs and its last few. Nobody knows which will be last, so
// each later run is recorded, and dropped when enough have followed.
#pragma once

#include <deque>
#include <list>
#include <map>
#include <memory>
#include <tuple>

#include "kernels/compiler/lower/program.hpp"
#include "kernels/programs/program_memory.hpp"

namespace warpwalk::programs {

constexpr std::uint64_t default_program_budget = std::uint64_t{1} << 30;

struct ProgramLaunch {
  const lower::Program* program = nullptr;
  LaunchConfig shown;  // With the arguments by name.
  LaunchConfig given;  // With every byte of them.
  std::vector<std::uint32_t> reachable;
  std::uint32_t site = 0;
  bool is_cooperative = false;
};

class LaunchRecorder {
 public:
  LaunchRecorder(devices::Device& device, ProgramMemory& memory, std::uint64_t budget,
                 bool keeps_every_launch)
      : device_(device), memory_(memory), budget_(budget), keeps_every_launch_(keeps_every_launch) {}

  struct TracedLaunch {
    Launch& launch;
    bool is_kept = false;  // Whatever follows.
    // Of an array that it reaches. One that is too large to have been saved is as the launch left it.
    std::function<Contents(std::uint32_t)> contents_before;
  };
  // May fill in Launch::optimised.
  using Counter = std::function<void(const TracedLaunch&)>;

  // The result lasts until the next launch. Launches are numbered from 0, kept or not.
  Launch& run(const ProgramLaunch& launch, devices::RunOptions options, const Counter& count_optimised);
  [[nodiscard]] std::uint64_t count() const { return count_; }

  // Fills in the trace's arrays, kernels, launches and notices. Gives each kept launch's index, by its
  // number.
  std::map<std::uint64_t, std::uint32_t> finish(Trace& trace);

 private:
  using Version = std::shared_ptr<const Contents>;
  using Repetition = std::tuple<std::uint32_t, const lower::Program*, std::uint64_t, std::uint64_t>;

  struct Kept {
    std::uint64_t number = 0;
    const lower::Program* program = nullptr;
    Launch launch;
    Changes changed_before;  // Since the kept launch before it.
    std::map<std::uint32_t, Version> before;
    std::map<std::uint32_t, Version> after;  // Only what it changed.
    std::uint64_t records = 0;
    std::vector<std::string> notices;
  };

  struct Site {
    std::uint32_t kept_for_good = 0;
    std::uint32_t faulty = 0;
    std::uint32_t suspected = 0;
    std::vector<Suspect> suspects;
    std::deque<std::list<Kept>::iterator> latest;
  };

  Version snapshot(std::uint32_t array);
  [[nodiscard]] std::uint64_t records_left() const;
  static bool has_new_suspect(Site& site, Launch& launch);
  void trim(Kept& kept, bool may_stay_whole) const;
  void drop(std::list<Kept>::iterator kept);
  void add_notices(Trace& trace) const;

  devices::Device& device_;
  ProgramMemory& memory_;
  std::uint64_t budget_;
  bool keeps_every_launch_;
  std::uint64_t count_ = 0;
  std::uint64_t records_ = 0;
  std::uint64_t snapshot_bytes_ = 0;  // Before the versions, which count themselves out of it.
  std::map<std::uint32_t, Version> current_;
  std::list<Kept> kept_;
  std::map<std::uint32_t, Site> sites_;
  std::map<Repetition, std::uint32_t> runs_;
};

}  // namespace warpwalk::programs
