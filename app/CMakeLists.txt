warpwalk_folders(session services worker cli/flags check web/packs web/engine web/wasm web cli window)
