// The walk behind Tracker::follow, a block at a time. Its functions are spread over taint_walk*.cpp.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "visualizer/findings/taint_tracker.hpp"
#include "visualizer/replay/accesses.hpp"
#include "visualizer/replay/choices.hpp"

namespace warpwalk::findings::taint {

inline bool marks_memory(const Site& site) { return !site.unset.empty() && site.operation == Operation::add; }

class Walker {
 public:
  Walker(const TracedLaunch& traced, Seeds& seeds, Tracker& tracker);

  // False if the budget ran out.
  bool walk_block(std::uint32_t block, std::uint64_t budget);
  Effects finish();

 private:
  // The sites that a branch governs.
  struct Governed {
    replay::Choice choice;
    std::set<unsigned> read;
    std::set<unsigned> written;
  };

  // A branch on garbage that a thread is inside.
  struct Control {
    const replay::Choice* choice = nullptr;
    Id taint = clean;  // With that of the branches around it.
  };

  struct Thread {
    std::uint32_t lane = 0;
    std::uint32_t site = 0;
    std::uint32_t last_tick = no_index;
    std::vector<Value> registers;
    std::vector<Control> controls;
    Id address = clean;  // Of the access at hand.
    // What it gave to its last shuffle, and the lanes that have yet to take that at another site.
    Value given;
    LaneMask takers = 0;

    [[nodiscard]] Id control() const { return controls.empty() ? clean : controls.back().taint; }
  };

  // What the walk has seen of one of the launch's faults.
  struct Sightings {
    Id source = clean;         // The garbage that it makes.
    Id cause = clean;          // The garbage that it met in the thread that the guard names.
    std::uint64_t caused = 0;  // How often garbage surely caused it.
    std::uint64_t met = 0;     // How often it may have.
    std::optional<Fault> own;  // The first time that it surely did not.
  };

  // taint_walk.cpp
  Thread& thread_at(std::uint32_t warp, std::uint32_t lane) {
    return threads_[(warp * warp_size) + lane - threads_.front().lane];
  }
  [[nodiscard]] const Site& site_at(std::uint32_t index) const { return traced_.kernel.sites[index]; }
  [[nodiscard]] Source source_at(const Thread& thread, std::uint32_t index, SourceKind kind) const;
  static Value garbage(Id taint, Value value = {});
  [[nodiscard]] Value held(const Thread& thread, std::uint32_t index, std::size_t k) const;
  Value read(const Thread& thread, std::uint32_t index, Value value);
  Value input(Thread& thread, std::uint32_t index, std::size_t k, std::optional<Bits> recorded = {});
  static void put(Thread& thread, const Site& site, std::size_t k, const Value& value);
  void use(Id taint, UseKind kind, const Site& site);
  void steer(const Thread& thread, std::uint32_t index, Id taint);
  void advance(Thread& thread);
  void compute(Thread& thread, std::uint32_t index);
  void run_record(std::uint32_t warp, const Record& record);
  const Governed& governed_by(std::uint32_t branch);
  void branch(Thread& thread, std::uint32_t index);
  void enter_control(Thread& thread, std::uint32_t index, Id condition);
  void leave_controls(Thread& thread);

  // taint_walk_memory.cpp
  void note(std::map<unsigned, Id>& regions, unsigned region, Id taint);
  void begin_access(Thread& thread, std::uint32_t index);
  Memory& memory_of(Address address) {
    return region_of(address) < first_launch_region ? tracker_.global : scratch_;
  }
  [[nodiscard]] Memory::Access access_of(const Thread& thread, std::uint32_t index, Address address) const;
  void mark_memory(const Thread& thread, std::uint32_t index);
  Id race_at(const Thread& thread, const Memory::Access& access, bool writes);
  void add_unwritten(const Thread& thread, const Memory::Access& access, std::uint32_t part, Value& value);
  Value load(const Thread& thread, const Memory::Access& access, std::uint32_t part,
             std::optional<Bits> bits);
  void store(const Thread& thread, const Memory::Access& access, Value value);
  void move_on_stack(Thread& thread, std::uint32_t index);
  void update(Thread& thread, const Memory::Access& access, const replay::LaneAccess& recorded);
  void run_access(const replay::LaneAccess& recorded);
  bool is_partly_set(const Array& array, Address element);
  void judge_results();

  // taint_walk_warps.cpp
  std::optional<Value> given_elsewhere(Thread& giver, std::uint32_t taker);
  void shuffle(std::uint32_t warp, const Record& record);
  void vote(std::uint32_t warp, const Record& record);
  void count_at_barrier();

  // taint_walk_faults.cpp
  Id see_fault(const Thread& thread, const Fault& fault, Id taint, std::optional<Bits> detail);
  Id see_faults(const Thread& thread, std::uint32_t index, Id taint, Bits detail);
  void watch_arithmetic(const Thread& thread, std::uint32_t index, const Inputs& inputs, Value& result);
  Id watch_atomic(const Thread& thread, const replay::LaneAccess& recorded, Id taint);
  void end_thread(Thread& thread);
  Id garbage_of_fault(std::uint32_t number);
  void judge_faults();

  const TracedLaunch& traced_;
  Seeds& seeds_;
  Tracker& tracker_;
  Graph& graph_ = tracker_.graph;
  Effects effects_;

  // By site.
  std::vector<Computation> computations_;
  std::vector<std::vector<const Fault*>> faults_;
  std::vector<const std::set<unsigned>*> regions_;  // Null if no thread comes there.
  std::map<std::uint32_t, Governed> governed_;

  std::set<std::string> set_variables_;  // Those that some site gives a value.
  std::vector<Sightings> sightings_;     // By fault.
  std::map<unsigned, Id> races_;         // By region.
  std::map<Place, Id> atomic_overflows_;

  // The block at hand.
  std::vector<Thread> threads_;
  Memory scratch_;                        // Shared and local.
  std::map<unsigned, Id> missed_stores_;  // By region, as in Tracker but for each array.
  std::uint32_t tick_ = 0;
};

}  // namespace warpwalk::findings::taint
