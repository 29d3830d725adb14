# The editor, its files and the dialogs, without their widgets.
warpwalk_library(editor warpwalk_session warpwalk_system Threads::Threads)
