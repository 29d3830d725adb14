// Just enough of CUDA C++ to colour it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "visualizer/diagrams/theme.hpp"

namespace warpwalk::diagrams {

enum class TokenClass : std::uint8_t { plain, keyword, cuda_word, literal, comment };

// The class of each byte.
std::vector<TokenClass> classify_source(std::string_view source);

Colour colour_of(const Theme& theme, TokenClass kind);

}  // namespace warpwalk::diagrams
