# The window's side of the worker. It needs no compiler or device.
warpwalk_library(worker warpwalk_session warpwalk_system Threads::Threads)
