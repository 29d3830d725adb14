// What a prediction is answered on: threads and arrays as they stand, with nothing of what follows.
#pragma once

#include "lessons/engine/lesson/shown_page.hpp"

namespace warpwalk::lesson {

constexpr std::size_t most_on_board = 128;  // Threads, and cells of each array.

// What can be clicked has a hit with a `thread` and its `block`, or with a `cell`. Those in `guess` are
// marked. The picture fills `frame`, and is taller only if even its smallest type does not fit.
diagrams::Drawing draw_board(const replay::Replay& replay, const AskedPrediction& prediction,
                             const Guess& guess, diagrams::Size frame, const diagrams::Style& style);

// Adds what was clicked to the guess, or takes it away again. Returns whether it stands for anything.
bool toggle(Guess& guess, const diagrams::Hit& hit);

}  // namespace warpwalk::lesson
