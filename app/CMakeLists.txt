foreach(folder session services worker web cli window)
  add_subdirectory(${folder})
endforeach()
