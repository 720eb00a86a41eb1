- id: derivations
  name: derivations
  description: Check the mathematics in Markdown, LaTeX and notebooks.
  entry: derivations check --force-exclude
  language: python
  files: (?i)\.(md|markdown|qmd|rmd|myst|ipynb|tex|ltx|rnw)$
  require_serial: true
