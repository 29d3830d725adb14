// The jobs of a page's controllers. They wait here, so that the page can show that it is busy before each
// begins, and load what one lacks.
#pragma once

#include <vector>

#include "app/session/front_end.hpp"
#include "app/session/session.hpp"
#include "app/web/engine/browser_platform.hpp"

namespace warpwalk::engine {

class JobList {
 public:
  JobList(session::Session& session, BrowserPlatform& platform);
  JobList(const JobList&) = delete;
  JobList& operator=(const JobList&) = delete;
  ~JobList() = default;

  [[nodiscard]] const session::FrontEnd& front_end() const { return front_end_; }

  [[nodiscard]] bool has_work() const { return next() != nullptr; }
  // Does one job. If that throws packs::PartMissing, the job still waits.
  void work();

  // Nothing can be stepped through during a job, so fixes are tested only once the user asks.
  [[nodiscard]] bool holds_fixes() const;
  void release_fixes();

  // `none` for a trace that was read from a file.
  [[nodiscard]] CompilerKind compiler_of(const Trace& trace) const;

 private:
  class Queue;

  [[nodiscard]] Queue* next() const;

  session::Session& session_;
  BrowserPlatform& platform_;
  session::FrontEnd front_end_;
  std::vector<Queue*> queues_;
  std::vector<std::pair<std::weak_ptr<const Trace>, CompilerKind>> compilers_;
};

}  // namespace warpwalk::engine
