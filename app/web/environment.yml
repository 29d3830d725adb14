# What builds the site's WebAssembly and scripts, beside the main environment.
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - nodejs=22
