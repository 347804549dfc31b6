# conda env create -f environment.yml && conda activate atelier-adk && atelier
name: atelier-adk
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
      - -e .
