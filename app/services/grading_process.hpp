// Each answer is compiled and run in a process of its own, in a sandbox, with limits on time and memory.
#pragma once

#include <filesystem>

#include "lessons/engine/grading/grader.hpp"

namespace warpwalk::services {

// Whatever the answer does, this returns within the options' time limit. Throws InputError if no answer could
// be graded.
grading::GradeResult grade_in_child(const exercise::Exercise& exercise, const grading::Expected& expected,
                                    const SourceFile& answer, const grading::GradeOptions& options);

// The child's side, `warpwalk grader FOLDER`. It finds its job in the folder, and prints the result.
void run_grader(const std::filesystem::path& folder);

}  // namespace warpwalk::services
