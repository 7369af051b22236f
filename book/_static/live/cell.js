// One live cell: its editor, its buttons and its output.
import { answerBoxes, codeEditor } from "./editor.js";
import { element } from "./elements.js";
import { run } from "./python.js";

const VERDICTS = { wrong: /^Not yet\. /m, right: /(is right|passes the self-check)\.$/m };

/** The reader's edit of a cell, kept in their browser. One that forbids this merely forgets it. */
function memory(key) {
  const attempt = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  };
  return {
    recall: () => attempt((store) => store.getItem(key)),
    keep: (text) => attempt((store) => (text === null ? store.removeItem(key) : store.setItem(key, text))),
  };
}

function append(output, { kind, content }) {
  if (kind === "html") {
    // Unlike innerHTML, this runs a moving figure's script.
    const box = output.appendChild(element("div", { className: "output text_html" }));
    box.append(document.createRange().createContextualFragment(content));
    // A reader who runs a cell wants its result, even one that the book keeps back for a prediction.
    for (const fold of box.querySelectorAll("details")) fold.open = true;
    return;
  }
  const className = `live-${kind}`;
  if (output.lastChild?.className !== className) output.append(element("pre", { className }));
  output.lastChild.append(content);
}

/** Make `box` live. `earlier` gives the current code of the cells above it. */
export function enliven(box, { source: original, locked }, { name, key, earlier }) {
  const isExercise = /^check[(.]/m.test(original);
  const editor = answerBoxes(original) ?? codeEditor({ label: `Code of ${name}`, locked });
  const saved = memory(key);
  const verb = isExercise ? "Check" : "Run";
  const go = element("button", { type: "button", className: "live-run" }, verb);
  const reset = element("button", { type: "button", className: "live-reset" });
  const bar = element("progress", { hidden: true, ariaLabel: "Loading Python" });
  const status = element("span", { className: "live-status", role: "status" });
  const stored = box.querySelector(".cell_output") ?? element("div");
  const output = element("div", { className: "cell_output live-output", ariaLive: "polite" });
  let running = null;
  let beforeReset = null;

  function show(state, message = "") {
    box.dataset.state = state;
    status.textContent = message;
    go.textContent = state === "running" ? "Stop" : verb;
    reset.textContent = beforeReset === null ? "Reset" : "Undo reset";
    reset.hidden = state === "running" || (state === "stored" && beforeReset === null);
  }

  function showStored() {
    output.replaceChildren();
    stored.hidden = isExercise;
    delete box.dataset.verdict;
    show(editor.source === original ? "stored" : "edited", editor.source === original ? "" : "Your edit has not been run.");
  }

  function onProgress(share, text) {
    Object.assign(bar, { value: share, hidden: share === 1 });
    status.textContent = text;
  }

  async function start() {
    running = new AbortController();
    beforeReset = null;
    delete box.dataset.verdict;
    show("running");
    let fresh = false;
    const clear = () => {
      if (!fresh) output.replaceChildren();
      stored.hidden = fresh = true;
      output.closest("details.reveal")?.setAttribute("open", "");
    };
    const onOutput = (piece) => {
      clear();
      append(output, editor.reword?.(piece) ?? piece);
    };
    let message = "";
    try {
      await run([...earlier(), editor.source], { onOutput, onProgress, signal: running.signal });
      if (!fresh) message = "It ran, and printed nothing.";
    } catch (error) {
      if (running.signal.aborted) message = "Stopped.";
      else onOutput({ kind: "error", content: error.message });
    }
    clear();
    const verdict = Object.keys(VERDICTS).find((kind) => VERDICTS[kind].test(output.textContent));
    if (isExercise && verdict) box.dataset.verdict = verdict;
    running = null;
    bar.hidden = true;
    show("ran", message || (output.querySelector(".live-error") || isExercise ? "" : "Done."));
  }

  const remember = () => saved.keep(editor.source === original ? null : editor.source);
  go.onclick = () => (running ? running.abort() : start());
  reset.onclick = () => {
    const undone = beforeReset;
    beforeReset = undone === null && editor.source !== original ? editor.source : null;
    editor.source = undone ?? original;
    remember();
    showStored();
    if (reset.hidden) go.focus();
  };
  editor.element.addEventListener("input", () => {
    beforeReset = null;
    remember();
    if (!running) show("edited");
  });
  editor.element.addEventListener("keydown", (event) => {
    const asked = event.shiftKey || event.ctrlKey || event.metaKey || event.target.matches("input");
    if (event.key === "Enter" && asked) {
      event.preventDefault();
      if (!running) start();
    }
  });

  editor.source = (locked ? null : saved.recall()) ?? original;
  const controls = element("div", { className: "live-controls" }, go, reset, bar, status);
  box.querySelector(".cell_input").replaceChildren(editor.element, controls);
  box.classList.add("live", "mathjax_ignore");
  if (stored.isConnected) stored.after(output);
  else box.append(output);
  showStored();
  return editor;
}
