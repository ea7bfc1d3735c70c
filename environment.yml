# micromamba create -f environment.yml && micromamba activate ludochain && snakemake
name: ludochain
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - jinja2>=3.1
  - matplotlib-base>=3.11
  - numba>=0.64
  - numpy>=2.4.5
  - openpyxl>=3.1.5
  - pandas>=3.0
  - pillow>=11
  - platformdirs>=4
  - pyarrow>=20
  - pydantic>=2.12
  - python-flint>=0.8
  - pyyaml>=6.0.3
  - scipy>=1.16
  # Snakemake is not on conda-forge, so pip brings it in; it needs this bound.
  - packaging<26
  - pip
  - pip:
      - snakemake[reports]>=9.27,<10
      - snakemake-executor-plugin-slurm>=2.8
      - --editable .
