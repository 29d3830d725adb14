// The HTML, styles and script that an exported page and the course's site have in common.
#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

#include "visualizer/export/slides.hpp"

namespace warpwalk::embedded {
extern const char* const stepping_style;
extern const char* const stepping_script;
}  // namespace warpwalk::embedded

namespace warpwalk::exports {
constexpr Size phone_frame{diagrams::least_frame.width, 420};

// For stepping.js's Stepper.
constexpr std::string_view step_buttons = R"html(<nav class="transport" aria-label="Steps">
<button id="first">First</button><button id="back">Back</button><button id="play">Play</button>
<button id="next">Step</button><button id="last">Last</button>
<input id="slider" type="range" aria-label="Position"><output id="position"></output>
</nav>)html";

std::string base64(std::span<const std::uint8_t> bytes);

// "--page: #f3f4f7; --panel: ...".
std::string colour_variables(const diagrams::Theme& theme);

// With the fonts' files inside.
std::string font_faces(const diagrams::Fonts& fonts);

// Coloured and numbered. `attributes` may add to a line's element, given its number from 1.
std::string code_lines(std::string_view text,
                       const std::function<std::string(std::uint32_t)>& attributes = {});

// "0-12", by which a step names its line in the source cards.
std::string place_key(Place place);

// Each is named as the trace names it, or else with no folder.
std::string source_cards(const Trace& trace, const std::set<std::uint32_t>& files, bool with_folders);

// The step's sentences and evaluations.
std::string narration(const Slides& slides, std::uint32_t step);

// A finding at one of `steps`, which rise, has a button whose data-step counts from 1.
std::string findings_card(const diagrams::LoadedRun& run, std::span<const std::uint32_t> steps);

// Empty for a kernel that printed nothing.
std::string output_card(const diagrams::LoadedRun& run);

}  // namespace warpwalk::exports
