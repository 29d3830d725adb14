// What pointing at a Drawing shows and does, with a mouse, a finger or the arrow keys.
#pragma once

#include <string>
#include <vector>

#include "app/session/workspace.hpp"

namespace warpwalk::session {

bool is_clickable(const diagrams::Hit& hit);
std::string tooltip_of(const Player& player, const diagrams::Hit& hit);
diagrams::Spotlight spotlight_on(const diagrams::Hit& hit);

// Rings around the selection, the marked finding, a value's sources and what is pointed at.
std::vector<diagrams::Shape> marks_on(const diagrams::Drawing& drawing, const Workspace& workspace,
                                      const diagrams::Theme& theme);

// The clickable hit whose middle is nearest. Null if the drawing has no hit.
const diagrams::Hit* hit_near(const diagrams::Drawing& drawing, diagrams::Point at);
// The nearest in the direction of `stroke`, favouring those straight ahead. Null at the edge.
const diagrams::Hit* hit_beside(const diagrams::Drawing& drawing, const diagrams::Hit& from,
                                diagrams::Point stroke);

// Zooms in on a folded run of cells, and is otherwise as click().
std::string press(Workspace& workspace, const diagrams::Drawing& drawing, const diagrams::Hit& hit);

const diagrams::ZoomArea* zoom_area_at(const diagrams::Drawing& drawing, diagrams::Point at);
void set_zoom(Player& player, const diagrams::ZoomArea& area, diagrams::Extent extent);
void pan(Player& player, const diagrams::ZoomArea& area, float distance);
// Doubles the zoom and pans by half an area, so many times each: in the hit's area, or with no hit in the
// last area of every key.
void zoom_and_pan(Player& player, const diagrams::Drawing& drawing, const diagrams::Hit* hit, int zooms,
                  int pans);

}  // namespace warpwalk::session
