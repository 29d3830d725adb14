// A learner's progress in a browser. A worker cannot reach local storage, so the page sends what is there
// with each message, and stores what comes back.
#pragma once

#include "lessons/engine/progress/progress_store.hpp"

namespace warpwalk::engine {

struct StoredProgress {
  std::optional<std::string> text;
  std::optional<std::string> damaged;  // For the page to set aside.
};

class BrowserStorage final : public progress::ProgressStorage {
 public:
  explicit BrowserStorage(StoredProgress& stored) : stored_(stored) {}

  void while_locked(const std::function<void()>& work) override { work(); }
  [[nodiscard]] std::string name() const override { return "this browser's storage"; }
  std::optional<std::string> read() override { return stored_.text; }
  void write(const std::string& text) override { stored_.text = text; }
  std::string set_aside() override {
    stored_.damaged = std::exchange(stored_.text, std::nullopt);
    return "a copy in " + name();
  }

 private:
  StoredProgress& stored_;
};

}  // namespace warpwalk::engine
