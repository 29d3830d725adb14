#include "app/web/engine/live_picture.hpp"

#include "app/session/pointing.hpp"
#include "app/session/zooming.hpp"

namespace warpwalk::engine {

void LivePicture::show(State& state, const std::string& section, session::Workspace& workspace,
                       const Display& display, std::size_t variant, const Draw& draw) {
  const std::optional<diagrams::Size> frame = display.frame(section);
  if (!frame) return;
  session::Player& player = workspace.player;
  const diagrams::Style& style = display.style;
  const diagrams::Drawing& drawing = cache_.drawing();
  bool is_new = cache_.update(player, style, *frame, variant, draw);
  if (player.pan_to_selection(drawing.zoom_areas))
    is_new |= cache_.update(player, style, *frame, variant, draw);
  if (is_new) picture_ = picture_json(drawing, style.fonts);
  state[section] = picture_;

  std::vector<diagrams::Shape> marks = marks_on(drawing, workspace, style.theme);
  if (const std::optional<float> progress = player.motion(); progress && display.has_motion)
    std::ranges::move(moving_values(drawing, style, *progress), std::back_inserter(marks));
  if (const diagrams::Hit* hit = shows_cursor_ ? session::hit_near(drawing, *cursor_) : nullptr)
    marks.emplace_back(diagrams::Box{hit->rect.inset(-2, -2), {}, {style.theme.text, 3}, 7});
  state[section + "Marks"] = svg_of(marks, style.fonts);
}

const diagrams::Hit* LivePicture::hit_for(const Json& command, diagrams::Point at) {
  const diagrams::Drawing& drawing = cache_.drawing();
  shows_cursor_ = command.value("byKey", false);
  if (shows_cursor_) {
    // `at` is the arrow's direction.
    const diagrams::Hit* hit = session::hit_near(drawing, cursor_.value_or(diagrams::Point{}));
    if (const diagrams::Hit* next = hit != nullptr ? session::hit_beside(drawing, *hit, at) : nullptr)
      hit = next;
    cursor_ = hit != nullptr ? hit->rect.centre() : diagrams::Point{};
    return hit;
  }
  const diagrams::Hit* hit = drawing.hit_at(at);
  if (hit != nullptr && session::is_clickable(*hit)) return hit;
  // A finger covers more than a thread's square.
  const diagrams::Hit* near = session::hit_near(drawing, at);
  const float reach = command.value("reach", 0.0F);
  return near != nullptr && near->rect.inset(-reach, -reach).contains(at) ? near : hit;
}

Json LivePicture::apply(const Json& command, session::Workspace& workspace) {
  const diagrams::Drawing& drawing = cache_.drawing();
  session::Player& player = workspace.player;
  if (!cache_.is_of(player)) return nullptr;  // A new run has come since the user saw the picture.
  const auto action = command.at("action").get<std::string>();
  const diagrams::Point at{command.value("x", 0.0F), command.value("y", 0.0F)};
  const float amount = command.value("amount", 0.0F);
  workspace.hovered = {};
  if (action == "leave") shows_cursor_ = false;
  if (action == "zoom") zoom_and_pan(player, drawing, nullptr, static_cast<int>(amount), 0);
  if (action == "pan") zoom_and_pan(player, drawing, nullptr, 0, static_cast<int>(amount));
  if (const diagrams::ZoomArea* area = session::zoom_area_at(drawing, at)) {
    if (action == "wheel") set_zoom(player, *area, session::zoomed(*area, amount, at.x));
    if (action == "drag") pan(player, *area, amount);
  }
  const diagrams::Hit* hit = action == "point" || action == "press" ? hit_for(command, at) : nullptr;
  if (hit == nullptr) return nullptr;
  workspace.hovered = session::spotlight_on(*hit);
  Json tip{{"text", tooltip_of(player, *hit)},
           {"picture", command.at("picture")},
           {"x", hit->rect.centre().x},
           {"y", hit->rect.bottom()},
           {"clickable", session::is_clickable(*hit)}};
  if (action == "press") {
    if (const std::string remark = press(workspace, drawing, *hit); !remark.empty()) tip["text"] = remark;
  }
  return tip;
}

}  // namespace warpwalk::engine
