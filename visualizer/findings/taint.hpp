// Garbage is a value that CUDA leaves undefined, or one that a bug has made wrong. A taint says where the
// garbage in a value comes from, and the graph of taints learns what each source goes on to do.
#pragma once

#include <cstdint>
#include <vector>

#include "visualizer/findings/traced_launch.hpp"

namespace warpwalk::findings::taint {

using Id = std::uint32_t;
constexpr Id clean = no_index;

enum class SourceKind : std::uint8_t {
  // No fault until the value is used.
  variable,
  cell,
  absent_lane,
  // These have findings of their own.
  fault,
  atomic_overflow,
  race,
};

// From the weakest to the strongest.
enum class UseKind : std::uint8_t { none, branch, address, atomic, print, result, error };

struct Use {
  UseKind kind = UseKind::none;
  FindingKind error = FindingKind::race;  // What would have been reported.
  Place place;
};

struct Source {
  SourceKind kind = SourceKind::fault;
  bool is_stand_in = false;   // As Graph has it.
  bool is_bit_field = false;  // Other bits of the element have been written.
  std::uint32_t launch = 0;
  ThreadEvent event;  // Where the value is read.
  std::uint32_t site = 0;
  // The site that names the variable, the size of the element, the lane, or the index of the fault.
  std::uint32_t detail = 0;
  Address address = 0;  // For a lane, the mask.
  // A library or a shuffle brings values along that nobody asked for, so a branch on one proves nothing.
  UseKind least_use = UseKind::branch;
  Use use;  // The first that counts.

  [[nodiscard]] bool is_undefined() const { return kind <= SourceKind::absent_lane; }
  [[nodiscard]] bool is_reported() const { return !is_undefined() || use.kind != UseKind::none; }
};

// "On line 7 that value leads to a further error (out-of-bounds)."
Message consequence_of(const TracedLaunch& traced, const Use& use);

class Graph {
 public:
  Id add(const Source& source);
  Id join(Id one, Id other);
  void use(Id taint, const Use& use);

  [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }
  // The earliest of its sources, which is the cause of any that it led to.
  [[nodiscard]] const Source& origin(Id taint) const { return sources_[nodes_[taint].origin]; }
  [[nodiscard]] bool is_source(Id taint) const { return taint != clean && nodes_[taint].left == clean; }
  // Whether it may stand where another thread should have handed over a value: in a race, or a shuffle.
  [[nodiscard]] bool is_stand_in(Id taint) const { return taint != clean && nodes_[taint].is_stand_in; }
  // Whether a finding tells of its origin, or of any race or fault in it.
  [[nodiscard]] bool is_reported(Id taint) const {
    return taint != clean && (nodes_[taint].has_bug || origin(taint).is_reported());
  }
  [[nodiscard]] std::uint64_t bytes() const {
    return (nodes_.size() * sizeof(Node)) + (sources_.size() * sizeof(Source));
  }

 private:
  struct Node {
    Id left = clean;  // Both are clean for a source's own.
    Id right = clean;
    std::uint32_t origin = 0;
    UseKind used = UseKind::none;
    bool is_stand_in = false;
    bool has_bug = false;  // A source that is more than undefined.
  };

  std::vector<Node> nodes_;
  std::vector<Source> sources_;
};

}  // namespace warpwalk::findings::taint
