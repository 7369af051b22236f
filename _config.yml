title: The k-means Book
author: The k-means Book authors
copyright: "2027"

repository:
  # The one place for the repository's address on GitHub, as https://github.com/OWNER/NAME.
  # Launch buttons and repository links appear once it is set: see docs/publishing.md.
  url: ""
  branch: main

# The assignments' sources hold their solutions. The site shows book/handouts instead.
exclude_patterns: [".*", "**/.*", _build, book/assignments]

execute:
  execute_notebooks: cache
  exclude_patterns: ["book/handouts/*"]
  stderr_output: warn

parse:
  myst_enable_extensions: [deflist, dollarmath, attrs_block]

html:
  favicon: book/_static/logo.svg
  extra_footer: Text and figures are under CC BY 4.0, and code is under the MIT licence.

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  local_extensions:
    tools.web: .
  config:
    # Jupyter Book's own list, less Thebe (which needs an outside host), plus ours.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - tools.execution
      - tools.reference
      - tools.search
      - tools.live
      - tools.solutions
      - tools.web
    include_patterns: ["book/**"]
    language: en
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    html_context:
      default_mode: auto
    html_theme_options:
      # Without this the phone menu does not open, and a desktop shows two search boxes.
      navbar_persistent: []
      use_fullscreen_button: false
      # It floats over the text.
      back_to_top_button: false
      toc_title: On this page
      footer_content_items: [author.html, extra-footer.html]
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    copybutton_exclude: .linenos, .gp, .go
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_use_ivar: true
    # Keeps the underscore that ends a name such as labels_.
    strip_signature_backslash: true
    napoleon_use_rtype: false
    add_module_names: false
    toc_object_entries_show_parents: hide
    html_use_index: false
    html_domain_indices: false
