// A learner's stored progress, as one window uses it. Each change is made again to what is stored
// at that moment, under a lock, so windows never undo each other's.
#pragma once

#include <functional>
#include <memory>

#include "lessons/engine/progress/course_progress.hpp"

namespace warpwalk::progress {

// Where the text of the progress is kept. Each call throws std::runtime_error if it fails.
class ProgressStorage {
 public:
  ProgressStorage() = default;
  ProgressStorage(const ProgressStorage&) = delete;
  ProgressStorage& operator=(const ProgressStorage&) = delete;
  virtual ~ProgressStorage() = default;

  // No other window uses the storage during `work`, which alone may make the other calls.
  virtual void while_locked(const std::function<void()>& work) = 0;
  [[nodiscard]] virtual std::string name() const = 0;
  virtual std::optional<std::string> read() = 0;
  virtual void write(const std::string& text) = 0;
  // Moves the text out of the way, and returns its new name.
  virtual std::string set_aside() = 0;
};

// Nothing here throws: trouble becomes the notice.
class ProgressStore {
 public:
  using Change = std::function<void(CourseProgress&)>;

  explicit ProgressStore(std::unique_ptr<ProgressStorage> storage);

  // One that cannot be saved holds for now, and is tried again with the next.
  void change(Change change);

  // Tries the file again. The first time that closing would lose these very answers, the notice says so, and
  // this gives the page of one.
  std::optional<PageKey> warn_of_closing();

  [[nodiscard]] const CourseProgress& progress() const { return progress_; }
  [[nodiscard]] std::string notice() const;
  // Why the storage could not be used the last time. Empty if it could.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

 private:
  void synchronise();
  CourseProgress read();

  std::unique_ptr<ProgressStorage> storage_;
  CourseProgress filed_;     // As last read or written.
  CourseProgress progress_;  // That, with the unsaved changes.
  std::vector<Change> unsaved_;
  std::vector<std::string> warned_of_;
  bool is_closing_ = false;
  std::string trouble_;
  std::string set_aside_;
};

}  // namespace warpwalk::progress
