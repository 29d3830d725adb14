#include "app/session/origin_trail.hpp"

#include <new>
#include <utility>

#include "app/session/background.hpp"

namespace warpwalk::session {

void OriginTrail::want(const replay::HeldValue& value) {
  wanted_ = value;
  ++changes_;
}

void OriginTrail::ask(std::shared_ptr<const diagrams::LoadedRun> run, std::uint32_t step,
                      const replay::CellRef& cell) {
  run_ = std::move(run);
  trail_.clear();
  want({.cell = cell, .step = step});
}

void OriginTrail::follow(const replay::HeldValue& source) { want(source); }

void OriginTrail::retreat() {
  if (previous() == nullptr) return;
  trail_.pop_back();
  ++changes_;
}

void OriginTrail::close() {
  run_.reset();
  trail_.clear();
  wanted_.reset();
  ++changes_;
}

bool OriginTrail::collect() {
  if (search_.valid()) {
    // Letting go of an unfinished search would wait for it, so even an unwanted one is seen out.
    if (is_running(search_)) return true;
    Answer answer = search_.get();
    if (searched_ == changes_) {
      trail_.push_back(std::move(answer));
      wanted_.reset();
      ++changes_;
    }
  }
  if (!wanted_) return false;
  searched_ = changes_;
  const std::shared_ptr<const replay::Flow> known = trail_.empty() ? run_->report.flow : trail_.back().flow;
  search_ = in_background([run = run_, known, value = *wanted_]() -> Answer {
    const replay::Replay& replay = run->replay;
    try {
      const std::shared_ptr<const replay::Flow> flow =
          known ? known : flow_around(replay, value.step, value.cell);
      return {flow, value.node == no_index ? provenance_of(replay, *flow, value.step, value.cell)
                                           : provenance_of(replay, *flow, value.node)};
    } catch (const std::bad_alloc&) {
      return {known, {value, "There is not enough memory to follow this value. Try a smaller run."}};
    }
  });
  return true;
}

const replay::Provenance* OriginTrail::current() const {
  return wanted_ || trail_.empty() ? nullptr : &trail_.back().provenance;
}

const replay::Provenance* OriginTrail::previous() const {
  return wanted_ || trail_.size() < 2 ? nullptr : &trail_[trail_.size() - 2].provenance;
}

}  // namespace warpwalk::session
