// Tells the program which of its bytes to watch, and turns the accesses that it reports into entries of the
// trace. Whether they are mistakes is judged later, from the trace.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "kernels/programs/host_variables.hpp"
#include "kernels/programs/program_memory.hpp"
#include "kernels/trace/stream_order.hpp"

namespace warpwalk::programs {

// The heap block or the variable that a pointer of the host's points into.
struct HostBuffer {
  std::uint64_t room = 0;  // From the pointer to its end. 0 if it is not known.
  std::optional<HostVariable> variable;
};

class HostWatch {
 public:
  // `calls` grows as the program runs.
  HostWatch(ProgramProcess& program, ProgramMemory& memory, std::filesystem::path executable,
            const std::vector<HostCall>& calls)
      : program_(program),
        memory_(memory),
        executable_(std::move(executable)),
        calls_(calls),
        order_(calls) {}

  HostBuffer buffer_at(std::uint64_t address);

  // Watches the bytes that a short copy into the buffer did not reach.
  void watch_uncopied(std::uint64_t address, std::uint64_t size, const HostBuffer& buffer);

  // For the latest of the calls: watches the memory that its work uses, and stops for work that has ended.
  void follow_last_call();
  // For a call that the trace leaves out, after which no order is known.
  void lose_track();

  // With no site yet. None if it is not worth keeping.
  std::optional<HostCall> entry_for(const protocol::Access& access);

  // Clock readings matter only in a program that makes one before its last launch has ended.
  [[nodiscard]] bool needs_clock_readings() const {
    return reads_clock_early_ && clock_readings_ <= most_entries;
  }
  [[nodiscard]] bool has_dropped_accesses() const { return accesses_ > most_entries; }

 private:
  // Of accesses, and of clock readings.
  static constexpr std::uint64_t most_entries = 20'000;

  struct Use {
    std::uint64_t address = 0;
    std::uint64_t size = 0;
    std::uint8_t marks = 0;
    std::uint32_t stream = 0;

    auto operator<=>(const Use&) const = default;
  };

  void watch(const MemoryRange& range, bool is_written);
  void release(bool everything);
  [[nodiscard]] bool is_out_of_scope(const protocol::Access& access) const;

  ProgramProcess& program_;
  ProgramMemory& memory_;
  std::filesystem::path executable_;
  const std::vector<HostCall>& calls_;
  StreamOrder order_;
  std::optional<std::vector<HostVariable>> variables_;  // Read when first needed.
  std::map<Use, std::uint32_t> unfinished_;             // With the latest call that makes each.
  std::map<std::uint64_t, std::pair<std::uint64_t, HostVariable>> uncopied_on_stack_;  // By end: the start.
  std::optional<std::uint32_t> last_launch_;
  std::uint64_t accesses_ = 0;
  std::uint64_t clock_readings_ = 0;
  bool reads_clock_early_ = false;
  bool is_lost_ = false;
};

}  // namespace warpwalk::programs
