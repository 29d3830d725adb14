add_subdirectory(exercise)
add_subdirectory(grading)
