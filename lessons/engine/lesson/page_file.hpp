// Reads the parts of a lesson's file. Everything throws InputError with the file and line.
#pragma once

#include "kernels/launch/spec/json_node.hpp"
#include "lessons/engine/lesson/lesson.hpp"

namespace warpwalk::lesson {

// A string or a list of lines, as one text with a line break before each paragraph. Its marks are checked.
spec::InputValue read_prose(const spec::JsonNode& node, bool has_figures = true);
spec::InputValue prose_or_empty(const spec::JsonNode& object, const std::string& key,
                                bool has_figures = true);

spec::InputValue read_moment(const spec::JsonNode& object, const std::string& key);

// From the keys of a page, or of its `beside`.
PageInput read_page_input(const spec::JsonNode& node);
std::vector<spec::Setting> read_sliders(const spec::JsonNode& node, const LessonPage& page);

LessonPage read_page(const spec::JsonNode& node);
Glossary read_terms(const spec::JsonNode& root);

}  // namespace warpwalk::lesson
