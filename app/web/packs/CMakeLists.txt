# What `warpwalk site` writes and the page's engine reads.
warpwalk_library(packs PORTABLE warpwalk_ir)
