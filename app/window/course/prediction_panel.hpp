// A prediction: its question and verdict among the page's words, and the board that it is answered on.
#pragma once

#include "app/window/course/course_parts.hpp"

namespace warpwalk::course {

// At the top of `room`, which is cut back. Returns its place.
Rect show_prediction(const CourseContext& context, const lesson::AskedPrediction& prediction, Rect& room);

// The page must have a run.
void show_board(const CourseContext& context, const lesson::AskedPrediction& prediction, Rect rect,
                Scroller& scroller);

// Digits go straight to the answer, since no view can be chosen meanwhile.
void type_guess(const CourseContext& context, const lesson::AskedPrediction& prediction);

}  // namespace warpwalk::course
