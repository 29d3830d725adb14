# Debian has the browsers, and the drivers of all but Firefox.
channels:
  - conda-forge
dependencies:
  - geckodriver=0.37
