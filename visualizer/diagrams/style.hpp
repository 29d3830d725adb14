// The colours and type that everything is drawn with.
#pragma once

#include "visualizer/diagrams/fonts.hpp"
#include "visualizer/diagrams/theme.hpp"

namespace warpwalk::diagrams {

struct Style {
  Fonts fonts;
  Theme theme;
};

namespace font {
constexpr Font title{Face::bold, 22};
constexpr Font heading{Face::bold, 16};
constexpr Font body{Face::regular, 16};
constexpr Font label{Face::regular, 15};
constexpr Font note{Face::regular, 13};
constexpr Font code{Face::mono, 16};
constexpr Font index{Face::mono, 13};
constexpr Font badge{Face::bold, 12};
}  // namespace font

}  // namespace warpwalk::diagrams
