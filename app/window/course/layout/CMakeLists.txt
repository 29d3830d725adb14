# Lays out a course's own pictures as Drawings. It links no ImGui or GL.
warpwalk_library(layout warpwalk_progress)
