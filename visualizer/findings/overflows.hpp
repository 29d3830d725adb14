// Signed integers that wrap round. The guards catch arithmetic; atomics show in the records.
#pragma once

#include <string>
#include <string_view>

#include "visualizer/findings/scene.hpp"

namespace warpwalk {

// `detail` is that of the fault at `site`.
Bits wrapped_result(const Site& site, Bits detail);
std::string overflow_text(const std::string& who, const Site& site, Bits detail);
std::string_view overflow_cure(Scalar scalar);

// A cast or a constant can make arithmetic unsigned, where wrapping is meant, and leave no mark in the PTX.
bool may_be_unsigned(std::string_view source_line);

void find_atomic_overflows(const Scene& scene, Findings& findings);

}  // namespace warpwalk
