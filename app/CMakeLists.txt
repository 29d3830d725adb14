foreach(folder worker editing cli window)
  add_subdirectory(${folder})
endforeach()
