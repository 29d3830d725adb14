warpwalk_folders(exercise grading lesson progress progress/file)
