site_name: driftgraph
theme:
  name: material
  font: false
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            members_order: source
markdown_extensions: [tables, pymdownx.superfences]
validation:
  anchors: warn
  omitted_files: warn
nav:
  - Home: index.md
  - Start:
      - install.md
      - tutorial.md
      - tutorial-groups.md
      - app.md
  - Use:
      - commands.md
      - inputs.md
      - questions.md
      - senses.md
      - encoder.md
      - service.md
      - graph.md
      - python.md
      - reference.md
  - Trust:
      - method.md
      - kinds.md
      - accuracy.md
      - paper.md
      - speed.md
      - glossary.md
      - bibliography.md
  - Develop:
      - architecture.md
      - contributing.md
