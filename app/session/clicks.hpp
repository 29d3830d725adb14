// What a click on a part of a Drawing selects.
#pragma once

#include <optional>
#include <string>

#include "app/session/workspace.hpp"

namespace warpwalk::session {

// As opposed to a folded run of cells.
bool is_one_cell(const Player& player, const diagrams::Hit& hit);
bool is_source_line(const diagrams::Hit& hit);
// The first call that the program makes on the line.
std::optional<std::uint32_t> call_at(const diagrams::LoadedRun& run, Place line);

// Returns a sentence if there is nothing to go to, and else nothing.
std::string click(Workspace& workspace, const diagrams::Hit& hit);

// Goes to a finding that marks cells, and asks where the value of its first came from.
void follow_finding(Workspace& workspace, std::size_t finding);

// Goes to the step that wrote the value.
void show_value(Player& player, const replay::HeldValue& value);

// Each selects the next or the one before.
void move_block(Player& player, bool up);
void move_thread(Player& player, bool up);

}  // namespace warpwalk::session
