# Everything that builds and runs warpwalk, compilers included.
channels:
  - conda-forge
dependencies:
  - gxx_linux-64=14
  - sysroot_linux-64=2.28
  - cmake=4
  - ninja=1
  - ccache=4
  - imgui=1.92.3
  - glfw=3.4
  - glad=0.1.36
  - libgl-devel=1.7
  - libegl-devel=1.7
  - libopengl-devel=1.7
  - nlohmann_json=3.12
  - cli11=2
  - fmt=12
  - gtest=1.17
  - gmock=1.17
  - zstd=1.5
  - font-ttf-ibm-plex-sans
  - font-ttf-source-code-pro
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-nvrtc-dev
  - cuda-cudart-dev
  - cuda-driver-dev
  - cuda-cccl
  - cuda-crt-dev_linux-64
