// Code with no run behind it: one file, or two versions side by side with their matching lines linked.
#pragma once

#include "lessons/engine/lesson/lesson.hpp"

namespace warpwalk::layout {

// Each is as tall as it needs. The line `marked`, from 1, is lit and has the only hit.
diagrams::Drawing draw_plain_code(const diagrams::Style& style, std::string_view text, float width,
                                  std::uint32_t marked = 0);

constexpr float versions_gap = 56;

// Each run of linked lines has a hit whose tooltip is the link's name. Those named `lit` stand out.
diagrams::Drawing draw_versions(const diagrams::Style& style, const lesson::CodeVersion& left,
                                const lesson::CodeVersion& right, float width, const std::string& lit);

// The names of the links that either has, in the order of their lines. link_colour goes by their place here.
std::vector<std::string> link_names(const lesson::CodeVersion& left, const lesson::CodeVersion& right);
diagrams::Colour link_colour(const diagrams::Theme& theme, std::size_t place);

}  // namespace warpwalk::layout
