warpwalk_tests(base warpwalk_base)
