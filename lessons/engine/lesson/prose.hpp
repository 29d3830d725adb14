// A lesson's words, ready to be set: figures filled in, marks read and terms found.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lessons/engine/lesson/lesson.hpp"

namespace warpwalk::lesson {

struct ProseSpan {
  std::string text;  // With its spaces.
  bool code = false;
  bool bold = false;
  bool figure = false;  // It was worked out from the run.
  std::string meaning;  // Of a glossary term. Else empty.

  bool operator==(const ProseSpan&) const = default;
};

struct Paragraph {
  std::vector<ProseSpan> spans;
  bool bullet = false;

  bool operator==(const Paragraph&) const = default;
};

using Prose = std::vector<Paragraph>;

// Given what stands between a figure's braces.
using FigureFiller = std::function<std::string(const std::string& expression)>;

// Throws InputError, with no place, for a mark that is not closed. With no filler, braces are plain text.
Prose set_prose(const std::string& text, const Glossary& glossary, const FigureFiller& fill = {});

// With no marks, and a line break between paragraphs.
std::string plain_text(const Prose& prose);

}  // namespace warpwalk::lesson
