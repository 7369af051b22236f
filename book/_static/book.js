// What the theme lacks for a reader with a phone or a keyboard.
(() => {
  // Call back now, and whenever the article's width changes.
  function onNewWidth(article, callback) {
    let width;
    new ResizeObserver(() => {
      if (article.clientWidth === width) return;
      width = article.clientWidth;
      requestAnimationFrame(callback);
    }).observe(article);
    // What is folded away has no size until it is opened.
    article.addEventListener("toggle", callback, true);
  }

  // A formula is a Tab stop only when it is too wide, and so scrolls.
  function setFormulaStops(article) {
    for (const formula of article.querySelectorAll("div.math"))
      formula.tabIndex = formula.scrollWidth > formula.clientWidth ? 0 : -1;
  }

  // The cell that covers each column of each row, allowing for cells that span several.
  function cellGrid(rows) {
    const grid = rows.map(() => []);
    rows.forEach((row, top) => {
      let left = 0;
      for (const cell of row.cells) {
        while (grid[top][left]) left++;
        for (const covered of grid.slice(top, top + cell.rowSpan))
          for (let i = 0; i < cell.colSpan; i++) covered[left + i] = cell;
      }
    });
    return grid;
  }

  // Give each cell its column's heading, to show when its row becomes a card.
  function labelCells(table) {
    const head = cellGrid([...(table.tHead?.rows ?? [])]);
    const rows = [...table.tBodies].flatMap((body) => [...body.rows]);
    const joined = (cells) => [...new Set(cells)].map((cell) => cell?.textContent.trim()).filter(Boolean).join(", ");
    // pandas puts the columns' own name above the index, and the index's name in a row of its own.
    const label = (cell, i) => joined((cell.tagName === "TH" ? head.slice(-1) : head).map((row) => row[i]));
    cellGrid(rows).forEach((cells, top) => {
      const spanning = cells.filter((cell) => cell.parentElement !== rows[top]);
      if (spanning.length) rows[top].dataset.label = joined(spanning);
      cells.forEach((cell, i) => {
        cell.dataset.label = label(cell, i);
        cell.classList.toggle("long", cell.textContent.trim().length > 14);
      });
    });
  }

  // A table that is too wide is set tighter and, if that is not enough, as a card for each row.
  function fitTables(article) {
    const tables = [...article.querySelectorAll("table")];
    const tooWide = (table) => table.offsetWidth > table.parentElement.clientWidth + 1;
    for (const table of tables) table.classList.remove("tight", "cards");
    for (const table of tables.filter(tooWide)) table.classList.add("tight");
    for (const table of tables.filter(tooWide)) {
      labelCells(table);
      table.classList.replace("tight", "cards");
    }
  }

  // Where a line wraps, the rest of it is set in from its own start, so that Python keeps its shape.
  function hangLines(code) {
    const texts = code.textContent.split("\n");
    code.innerHTML = code.innerHTML
      .split(/(?<=\n)/)
      .map((line, i) => `<span class="line" style="--indent: ${texts[i].search(/[^ ]|$/)}ch">${line}</span>`)
      .join("");
  }

  // A line must not break between a formula and its comma.
  function keepPunctuation(formula) {
    const after = formula.nextSibling;
    const [marks] = after?.nodeValue?.match(/^[.,:;?!)]+/) ?? [""];
    if (!marks) return;
    formula.append(marks);
    after.deleteData(0, marks.length);
  }

  // One Reveal uncovers a prediction's whole answer: the cell's output, and any fold that follows it.
  function foldAnswer(cell) {
    const output = cell.querySelector(".cell_output");
    if (!output) return;
    let fold = cell.nextElementSibling;
    if (!fold?.matches("details.reveal")) {
      fold = Object.assign(document.createElement("details"), { className: "reveal" });
      fold.innerHTML = "<summary>Reveal</summary>";
    }
    fold.querySelector("summary").after(output);
    cell.append(fold);
  }

  function enlarge(image) {
    const dialog = document.body.appendChild(document.createElement("dialog"));
    Object.assign(dialog, { className: "enlarged", ariaLabel: "The figure, enlarged" });
    dialog.innerHTML = `<button type="button">Close</button><div tabindex="0"></div>`;
    dialog.lastChild.append(Object.assign(new Image(), { src: image.src, alt: image.alt }));
    dialog.onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    dialog.showModal();
  }

  function makeEnlargeable(image) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "enlarge", title: "Enlarge this figure" });
    button.onclick = () => enlarge(image);
    image.replaceWith(button);
    button.append(image);
  }

  addEventListener("DOMContentLoaded", () => {
    // On a phone, the theme's two menus are dialogs, and it leaves them open.
    for (const menu of document.querySelectorAll("dialog[id$=sidebar-modal]"))
      menu.addEventListener("click", (event) => void (event.target.closest("a[href]") && menu.close()));

    const article = document.querySelector("article.bd-article");
    if (!article) return;
    article.querySelectorAll("img:not(a img, .kmeans-figure img)").forEach(makeEnlargeable);
    article.querySelectorAll(".cell.tag_answer").forEach(foldAnswer);
    article.querySelectorAll("span.math").forEach(keepPunctuation);
    article.querySelectorAll(".highlight > pre").forEach(hangLines);
    const fit = () => {
      fitTables(article);
      setFormulaStops(article);
    };
    onNewWidth(article, fit);
    addEventListener("load", async () => {
      await window.MathJax?.startup?.promise;
      for (const formula of document.querySelectorAll("mjx-container")) formula.tabIndex = -1;
      fit();
    });
  });
})();
