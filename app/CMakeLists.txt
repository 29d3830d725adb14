warpwalk_folders(session services worker cli/flags check web/packs web cli window)
