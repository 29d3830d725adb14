# The files behind the editor: drafts, saving and reloading. It needs no compiler, device or window.
warpwalk_library(editing warpwalk_editor warpwalk_catalog Threads::Threads)
