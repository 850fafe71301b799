name: cs229
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets
  - jupyterlab
  - jupytext
  - matplotlib-base
  - nbgrader
  - numpy
  - scipy
  - pip
  - pip:
      - --editable .
