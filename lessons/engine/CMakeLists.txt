foreach(folder exercise grading lesson progress)
  add_subdirectory(${folder})
endforeach()
