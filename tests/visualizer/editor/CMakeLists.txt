warpwalk_tests(editor warpwalk_editor)
target_sources(editor_tests PRIVATE ../diagrams/layout_checks.cpp)
