// Grades an answer that is written for SYCL, Kokkos or RAJA. No trace is made: the answer is built with the
// real library and the exercise's driver, which calls it and judges it.
#pragma once

#include "kernels/portability/installation.hpp"
#include "lessons/engine/grading/grader.hpp"

namespace warpwalk::services {

// Throws InputError if the exercise's library is not installed. It says how to install it, and where the
// solution is.
portability::Installation installation_for(const exercise::Exercise& exercise);

// Keeps a reference to `exercise`.
grading::LibraryGrader library_grader(const exercise::Exercise& exercise,
                                      const portability::Installation& installation);

}  // namespace warpwalk::services
