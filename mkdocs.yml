site_name: Rulewright
site_dir: build/site
use_directory_urls: false # the pages' own <img> tags then work here as they do in plain Markdown
strict: true

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false # game rooms often have no internet
  features: [navigation.tabs, navigation.footer, content.code.copy, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: deep purple }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: deep purple }

markdown_extensions:
  - pymdownx.superfences
  - pymdownx.escapeall
  - toc: { permalink: true }

nav:
  - Home:
      - index.md
      - glossary.md
  - Playing:
      - playing/first-evening.md
      - playing/server.md
      - playing/table.md
      - playing/board.md
      - playing/real-dice.md
      - playing/secrets.md
      - playing/undo.md
      - playing/outlook.md
      - playing/pictures.md
      - playing/preparing.md
      - playing/campaigns.md
      - playing/import-export.md
      - playing/terminal.md
      - playing/notation.md
      - playing/little-fears.md
      - playing/acid-age.md
  - Designing:
      - designing/lab.md
      - designing/first-game.md
      - designing/house-rules.md
      - designing/games-from-files.md
      - designing/asking-odds.md
      - designing/measures.md
      - designing/estimates.md
      - designing/best-play.md
      - designing/before-and-now.md
      - designing/variants.md
      - designing/writing-a-ruleset.md
      - designing/dice-in-rules.md
      - designing/stages.md
      - designing/presenting-a-game.md
      - designing/pig.md
  - Programming:
      - programming/python.md
      - programming/protocol.md
      - programming/odds.md
      - programming/http.md
  - Reference:
      - reference/commands.md
      - reference/requests.md
      - reference/classes.md
      - reference/games.md
      - limits.md
  - The insides:
      - architecture.md
      - internals/odds-engine.md
      - internals/testing.md
      - internals/performance.md
