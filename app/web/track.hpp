// One run of a page, drawn at each of its stops. lesson_page.js gives the type of the JSON.
#pragma once

#include <nlohmann/json.hpp>

#include "app/web/stops.hpp"
#include "lessons/engine/lesson/shown_page.hpp"
#include "visualizer/export/shape_pool.hpp"

namespace warpwalk::web {

// What all the scenes of a page share.
struct PageStore {
  explicit PageStore(const diagrams::Fonts& fonts)
      : light{fonts, {}}, dark{fonts, diagrams::dark_theme()}, pool(light, dark) {}

  // The number of some HTML among `texts`.
  std::size_t text(const std::string& html);

  diagrams::Style light;
  diagrams::Style dark;
  exports::ShapePool pool;
  exports::TextNumbers texts;
};

constexpr diagrams::Size usual_frame{720, 420};  // On a wide screen.

// A table or versions take its place, and the run then serves only the figures and the other panels.
inline bool has_diagram(const lesson::LessonPage& page) {
  return page.table.empty() && page.versions.empty();
}

// Lies unseen over a part of a picture.
std::string hit_element(const diagrams::Rect& rect, const std::string& attributes,
                        const std::string& tooltip = "");

struct TrackPlan {
  const diagrams::LoadedRun& run;
  const results::Timing* timing = nullptr;
  diagrams::Selection selection;
  Stop opening;
  Stop then;
  std::uint32_t most_steps = 0;
};

nlohmann::json record_track(const lesson::LessonPage& page, const TrackPlan& plan, PageStore& store);

// One chart, with no run behind it.
nlohmann::json record_chart(const lesson::LessonPage& page, const results::Timing& timing,
                            const diagrams::Selection& selection, PageStore& store);

}  // namespace warpwalk::web
