// Text for XML.
#pragma once

#include <string>
#include <string_view>

namespace warpwalk::inline base {

// Fit for an element or a quoted attribute. What XML cannot hold, such as bad UTF-8, becomes U+FFFD.
std::string xml_escaped(std::string_view text);

}  // namespace warpwalk::inline base
