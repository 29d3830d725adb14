warpwalk_folders(session services worker cli/flags web/packs web/engine web/wasm web cli window)
