warpwalk_library(panels warpwalk_editor warpwalk_source)

# Looked up by hand: ImGui's package file demands the headers of Vulkan and SDL, which are not used here.
find_library(WARPWALK_IMGUI_LIBRARY imgui REQUIRED)
find_path(WARPWALK_IMGUI_FOLDER imgui.h REQUIRED)
target_link_libraries(warpwalk_panels PUBLIC "${WARPWALK_IMGUI_LIBRARY}")
target_include_directories(warpwalk_panels SYSTEM PUBLIC "${WARPWALK_IMGUI_FOLDER}")
