// The pieces of an exported page's HTML and CSS that come from the run, the theme and the fonts.
#pragma once

#include <set>
#include <span>
#include <string>

#include "visualizer/export/slides.hpp"

namespace warpwalk::exports {

std::string base64(std::span<const std::uint8_t> bytes);

// "--page: #f3f4f7; --panel: ...".
std::string colour_variables(const diagrams::Theme& theme);

// With the fonts' files inside.
std::string font_faces(const diagrams::Fonts& fonts);

// "0-12", by which a step names its line in the source cards.
std::string place_key(Place place);

// Coloured and numbered, each under its name in the trace.
std::string source_cards(const Trace& trace, const std::set<std::uint32_t>& files);

// The step's sentences and evaluations.
std::string narration(const Slides& slides, std::uint32_t step);

// A finding at one of `steps`, which rise, has a button whose data-step counts from 1.
std::string findings_card(const diagrams::LoadedRun& run, std::span<const std::uint32_t> steps);

// Empty for a kernel that printed nothing.
std::string output_card(const diagrams::LoadedRun& run);

}  // namespace warpwalk::exports
