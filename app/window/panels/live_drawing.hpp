// Puts a Drawing on the screen: its marks and motion, and what the mouse and the keyboard do in it.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

void show_drawing(const PanelContext& context, const std::string& name, const Drawing& drawing, Point origin);

// Lists what can be clicked, for a program that drives the window.
void name_spots(Canvas& canvas, const std::string& name, const Drawing& drawing, Point origin);

// In a drawing that Tab has chosen, where the arrows move from hit to hit. Null if it has none.
const Hit* hit_under_cursor(const PanelContext& context, const Drawing& drawing);

// What a click on a hit does.
void act_on(const PanelContext& context, const Hit& hit);

}  // namespace warpwalk::panels
