// Reads the machine code that nvdisasm prints.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/compiler/compilation.hpp"
#include "kernels/compiler/kernel_code.hpp"

namespace warpwalk::source {

// nvdisasm gives files by name, and two may share one. The lines of the PTX keep their numbers.
std::string with_numbers_as_file_names(std::string_view ptx);

// The kernel, with what it calls and without its padding. `printed` is for PTX from the function above.
std::vector<compiler::CodeLine> sass_of(std::string_view printed, const std::string& symbol,
                                        const compiler::Compiled& compiled);

}  // namespace warpwalk::source
