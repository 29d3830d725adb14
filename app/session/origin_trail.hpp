// "Where did this value come from?": the values that the user has followed back so far. Each is worked out in
// the background.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "visualizer/diagrams/loaded_run.hpp"
#include "visualizer/replay/provenance.hpp"

namespace warpwalk::session {

class OriginTrail {
 public:
  // Starts again, from what the cell holds just after `step`.
  void ask(std::shared_ptr<const diagrams::LoadedRun> run, std::uint32_t step, const replay::CellRef& cell);
  // Goes on to one of the current value's sources.
  void follow(const replay::HeldValue& source);
  void retreat();
  void close();

  // Takes in an answer if there is one, and returns whether one is still to come. Never waits.
  bool collect();

  [[nodiscard]] bool is_open() const { return run_ != nullptr; }
  // Null while it is worked out.
  [[nodiscard]] const replay::Provenance* current() const;
  // What retreat() goes to, or null.
  [[nodiscard]] const replay::Provenance* previous() const;
  // Rises whenever the current value changes.
  [[nodiscard]] std::uint64_t changes() const { return changes_; }

 private:
  struct Answer {
    std::shared_ptr<const replay::Flow> flow;
    replay::Provenance provenance;
  };

  void want(const replay::HeldValue& value);

  std::shared_ptr<const diagrams::LoadedRun> run_;
  std::vector<Answer> trail_;
  std::optional<replay::HeldValue> wanted_;
  std::future<Answer> search_;
  std::uint64_t changes_ = 0;
  std::uint64_t searched_ = 0;  // The value of `changes_` when the search began.
};

}  // namespace warpwalk::session
