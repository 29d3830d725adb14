// `warpwalk grade`: its flags, the child process that takes each answer, and its reports.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "lessons/exercise/exercise.hpp"
#include "lessons/exercise/verdict.hpp"

namespace warpwalk::cli {

struct GradeFlags {
  std::string exercise;
  std::vector<std::string> files;
  bool json = false;
  std::string csv;
  std::string junit;
  bool runs_host_code = false;
  std::string time_limit = "60";
  bool opens = false;
  std::string record;
  bool writes_expected = false;
  bool shows_hints = false;
  std::string child_folder;  // Only in the child: where it finds the right results and leaves its own.
};

int run_grade(const GradeFlags& flags);

// What parent and child keep in that folder.
constexpr std::string_view expected_name = "expected.json";
constexpr std::string_view failing_run_name = "failing.wwt";

// Throws InputError.
std::uint32_t time_limit_of(const GradeFlags& flags);

// Whatever the file does, this returns within the time limit.
Verdict grade_in_child(const GradeFlags& flags, const std::string& file, const std::filesystem::path& folder);
int run_grading_child(const GradeFlags& flags);

struct Mark {
  std::string file;
  Verdict verdict;
};

std::string task_text(const Exercise& exercise, const GradeFlags& flags);
std::string mark_text(const Exercise& exercise, const GradeFlags& flags, const Mark& mark);
std::string marks_json(const Exercise& exercise, const GradeFlags& flags, const std::vector<Mark>& marks);
std::string marks_csv(const Exercise& exercise, const std::vector<Mark>& marks);
std::string marks_junit(const Exercise& exercise, const GradeFlags& flags, const std::vector<Mark>& marks);

}  // namespace warpwalk::cli
