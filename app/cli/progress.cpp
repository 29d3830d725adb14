// `warpwalk progress`: a learner's progress to a file, or from one.
#include <fmt/format.h>

#include <iostream>

#include "app/cli/commands.hpp"
#include "kernels/base/words.hpp"
#include "kernels/system/disk.hpp"
#include "kernels/system/files.hpp"
#include "kernels/system/locations.hpp"
#include "lessons/engine/progress/file/progress_file.hpp"
#include "lessons/engine/progress/progress_merge.hpp"
#include "messages/progress.hpp"

namespace warpwalk::cli {
namespace {

// After the change, if there is one.
progress::CourseProgress stored_progress(const progress::ProgressStore::Change& change = {}) {
  progress::ProgressStore store(progress::progress_file_in(system::data_folder()));
  if (change) store.change(change);
  if (!store.trouble().empty()) throw InputError(msg::progress_unusable(store.trouble()));
  if (!store.notice().empty()) std::cerr << store.notice() << '\n';
  return store.progress();
}

void export_progress(const std::string& file) {
  const progress::CourseProgress mine = stored_progress();
  if (mine.pages.empty()) throw InputError(msg::no_progress_yet());
  system::write_file(file, encode_course_progress(mine));
  std::cerr << fmt::format("Wrote your progress on {} to {}.\n", words::counted(mine.pages.size(), "page"),
                           file);
}

void import_progress(const std::string& file, const std::string& input) {
  const progress::CourseProgress other =
      progress::read_progress_file(system::disk().bytes(file, json_limit), file);
  const lesson::Course course = lesson::find_course(input, system::disk());
  stored_progress([&](progress::CourseProgress& mine) { mine = merged(mine, other, course); });
  std::cerr << fmt::format("Added the progress on {} to yours.\n",
                           words::counted(other.pages.size(), "page"));
  const auto is_astray = [](const auto& page) {
    return page.first.lesson.starts_with('/') && !system::is_present(page.first.lesson);
  };
  if (std::ranges::any_of(merged({}, other, course).pages, is_astray)) {
    std::cerr << fmt::format(
        "Some is of a lecturer's lessons. To see that too, run: warpwalk progress --import {} COURSE.json\n",
        words::shell_word(file));
  }
}

}  // namespace

int run_progress(const ProgressFlags& flags) {
  if (flags.exported.empty() == flags.imported.empty()) throw InputError(msg::progress_needs_direction());
  flags.imported.empty() ? export_progress(flags.exported) : import_progress(flags.imported, flags.course);
  return exit_clean;
}

}  // namespace warpwalk::cli
