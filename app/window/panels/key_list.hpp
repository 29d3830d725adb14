// The list of keys that `?` shows.
#pragma once

#include "app/window/panels/panel.hpp"

namespace warpwalk::panels {

enum class KeySet : std::uint8_t { workspace, course };

void show_keys(const PanelContext& context, KeySet set = KeySet::workspace);

}  // namespace warpwalk::panels
