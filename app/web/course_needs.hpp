// Plays a course's pages and solves its exercises, to learn what its site must hold.
#pragma once

#include <set>

#include "app/web/site.hpp"
#include "app/web/watched_platform.hpp"
#include "lessons/engine/grading/run_results.hpp"
#include "lessons/engine/lesson/course.hpp"

namespace warpwalk::web {

struct NeededBuild {
  compiler::CompileRequest request;
  std::string pack;
  bool may_fail = false;  // As a starter may.
  bool is_estimated = false;
};

// Paths are absolute, and on the disk. A pack's name has no hash yet.
struct CourseNeeds {
  std::set<Files::Path> files;
  std::map<Files::Path, std::string> packs;  // Of those files that only a job reads.
  std::vector<NeededBuild> builds;           // All different.
  std::map<const lesson::PageInput*, std::shared_ptr<const Trace>> recordings;  // Of programs that had none.
  std::map<Files::Path, grading::Expected> expected;  // By the file of each exercise with no host code.
  std::vector<Diagnostic> warnings;
};

// The course was read through `files`. Throws InputError with the mistakes of every page that cannot be shown
// as it opens.
CourseNeeds course_needs(const lesson::Course& course, bool is_shipped_course, const WatchedFiles& files,
                         const launch::Platform& platform, const SiteOptions& options);

inline std::string pack_of(const lesson::Lesson& lesson) { return "lesson-" + lesson.name; }
inline std::string pack_of(const exercise::Exercise& exercise) { return "exercise-" + exercise.name; }
// What only an estimate or a note on a cost needs.
inline std::string estimates_pack_of(const compiler::CompileRequest& request) {
  return "code-" + Files::Path(request.source.name).stem().string();
}

// The file that a formula such as "@sizes.csv:height" names. Empty if there is none.
Files::Path data_file_in(std::string_view formula, const Files::Path& folder, const Files& files);

}  // namespace warpwalk::web
