// Finds out whether a large run must be made again, to keep the block that wrote its first wrong element.
#pragma once

#include <optional>

#include "kernels/trace/trace.hpp"

namespace warpwalk::session {

// That element's address, if some block wrote it and the trace lacks that block.
std::optional<Address> wrong_element_with_no_writer(const Trace& trace);

}  // namespace warpwalk::session
