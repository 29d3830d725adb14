// Lessons in teaching order, and how an input names them.
#pragma once

#include "kernels/base/files.hpp"
#include "lessons/engine/lesson/lesson.hpp"

namespace warpwalk::lesson {

constexpr std::string_view lesson_prefix = "lesson:";

struct CoursePart {
  std::string title;
  std::size_t first = 0;  // Into Course::lessons.
  std::size_t end = 0;
};

struct Course {
  std::string title;
  std::vector<CoursePart> parts;
  std::vector<Lesson> lessons;        // Never empty.
  Glossary glossary;                  // Its lessons' terms, and the shipped course's, by term.
  std::optional<std::size_t> chosen;  // The lesson that was named. None if the whole course was.
};

// Whether the input is "course", "lesson:…", or a lesson's or a course's file. Throws nothing.
bool names_a_course(const std::string& input, const Files& files);

// A lone lesson's file gives a course of one. These throw InputError with the file and line.
Course find_course(const std::string& input, const Files& files);
Course shipped_course(const Files& files);

}  // namespace warpwalk::lesson
