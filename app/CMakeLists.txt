warpwalk_folders(session services worker cli/flags web/packs web cli window)
