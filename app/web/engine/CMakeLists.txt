# The session behind a page: messages in, the page's state out.
warpwalk_library(engine PORTABLE warpwalk_packs warpwalk_session warpwalk_check warpwalk_flags warpwalk_cpu)
