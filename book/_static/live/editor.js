// Two ways to change a cell. Each gives an element, and a `source` to read and to set.
import { element } from "./elements.js";

const INDENT = "    ";
// Phones would otherwise capitalise code and curl its quotes.
const AS_TYPED = { spellcheck: false, autocapitalize: "off", autocomplete: "off", autocorrect: false };
// Prism's names for tokens, and the classes by which the theme colours them.
const CLASSES = {
  comment: "c1", keyword: "k", builtin: "nb", function: "nf", "class-name": "nc", boolean: "kc",
  number: "mi", operator: "o", string: "s2", "triple-quoted-string": "sd", decorator: "nd",
};

/** An element for each line of the code, which book.css hangs from its own indent where it wraps. */
function colouredLines(text) {
  const lines = text.split("\n").map((line) => element("span", { className: "line", style: `--indent: ${line.search(/[^ ]|$/)}ch` }));
  let row = 0;
  function write(token, className) {
    if (typeof token !== "string") return [token.content].flat().forEach((part) => write(part, CLASSES[token.type] ?? className));
    for (const piece of token.split(/(?<=\n)/)) {
      lines[row].append(element("span", { className }, piece));
      if (piece.endsWith("\n")) row++;
    }
  }
  write({ content: Prism.tokenize(`${text}\n`, Prism.languages.python) }, "");
  return lines;
}

/**
 * A text box cannot hang its wrapped lines, so while the code is edited they scroll sideways instead.
 * The tap that begins this puts the caret on the character tapped, and keeps it under the finger.
 */
function unwrapOnFocus(box, copy, area) {
  area.addEventListener("focus", () => box.classList.add("unwrapped"));
  // Wrapping again now would move Run away from the tap that is on its way to it.
  area.addEventListener("blur", () => document.hasFocus() && (area.scrollLeft = 0));
  area.addEventListener("scroll", () => copy.style.setProperty("--scrolled", `${area.scrollLeft}px`));
  area.addEventListener("mousedown", (event) => {
    if (box.matches(".unwrapped") || area.scrollWidth <= area.clientWidth) return;
    area.style.pointerEvents = "none";
    const caret = document.caretRangeFromPoint?.(event.clientX, event.clientY);
    area.style.pointerEvents = "";
    if (!caret || !copy.contains(caret.startContainer)) return;
    event.preventDefault();
    const before = new Range();
    before.setStart(copy, 0);
    before.setEnd(caret.startContainer, caret.startOffset);
    const was = caret.getBoundingClientRect();
    area.setSelectionRange(`${before}`.length, `${before}`.length);
    area.focus({ preventScroll: true });
    const now = caret.getBoundingClientRect();
    area.scrollLeft = now.left - was.left;
    scrollBy({ top: now.top - was.top, behavior: "instant" });
  });
}

/** Replace a range of the text in a way that the browser can undo. */
function replace(area, start, end, text) {
  area.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function indent(area, outwards, lineStart) {
  const { selectionStart: start, selectionEnd: end, value } = area;
  if (start === end && !outwards) return replace(area, start, end, INDENT);
  const lines = value.slice(lineStart, end);
  const moved = outwards ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
  if (moved === lines) return;
  replace(area, lineStart, end, moved);
  if (start !== end) area.setSelectionRange(lineStart, lineStart + moved.length);
}

/** The browser's own text box, which every phone and screen reader knows, over a coloured copy. */
export function codeEditor({ label, locked }) {
  const copy = element("pre", { ariaHidden: "true" });
  const area = element("textarea", { ...AS_TYPED, ariaLabel: label, readOnly: locked, rows: 1 });
  area.setAttribute("aria-describedby", "live-keys");
  const paint = () => copy.replaceChildren(...colouredLines(area.value));
  const lineStart = () => area.value.slice(0, area.selectionStart).lastIndexOf("\n") + 1;

  // Tab indents only once the reader is editing, so that tabbing through the page changes nothing.
  let editing = false;
  area.addEventListener("click", () => (editing = !locked));
  area.addEventListener("focus", () => (editing = false));
  area.addEventListener("input", () => {
    editing = true;
    paint();
  });
  area.addEventListener("keydown", (event) => {
    if (event.key === "Escape") editing = false;
    if (event.key === "Tab" && editing) {
      event.preventDefault();
      indent(area, event.shiftKey, lineStart());
    }
  });
  // A phone's keyboard sends no key codes, but it does say what it is about to do.
  area.addEventListener("beforeinput", (event) => {
    const { selectionStart: start, selectionEnd: end } = area;
    const line = area.value.slice(lineStart(), start);
    if (event.inputType === "insertLineBreak") {
      event.preventDefault();
      replace(area, start, end, `\n${line.match(/^ */)[0]}${/^[^#]*:\s*$/.test(line) ? INDENT : ""}`);
      area.scrollLeft = 0;
    } else if (event.inputType === "deleteContentBackward" && start === end && /^( {4})+$/.test(line)) {
      event.preventDefault();
      replace(area, start - INDENT.length, end, "");
    }
  });

  const box = element("div", { className: "live-editor highlight" }, copy, area);
  unwrapOnFocus(box, copy, area);
  return {
    element: box,
    get source() { return area.value; },
    set source(text) {
      area.value = text;
      box.classList.toggle("unwrapped", document.activeElement === area);
      paint();
    },
  };
}

const BLANK = /^(\w+) = \.\.\.(?: +# (.*))?$/;
const WORDS = /^(?!True$|False$)[a-z(][a-z(),;& -]*$/i;
const UNREADABLE = "Not yet. Give just the answer, with no unit or % sign. Put commas between several numbers.";

/** A labelled box for each line like `answer = ...  # label`; null if the cell holds other code. */
export function answerBoxes(starter) {
  const [, head = "", check] = starter.match(/^(.*)\n(check\(.*)$/s) ?? [];
  const blanks = head.split("\n").filter(Boolean).map((line) => line.match(BLANK));
  if (!blanks.length || blanks.includes(null)) return null;
  const boxes = blanks.map(() => element("input", { ...AS_TYPED, type: "text", enterKeyHint: "go" }));
  const labels = blanks.map(([, name, comment], i) =>
    element("label", {}, element("span", {}, comment ?? name.replaceAll("_", " ")), boxes[i]));
  // Words are meant as text. Anything else, such as 2/3 or 1, 2, is arithmetic.
  const asPython = (text) => (WORDS.test(text) ? `"${text}"` : text.replaceAll("−", "-").replaceAll("^", "**") || "...");

  return {
    element: element("div", { className: "live-boxes" }, ...labels),
    // The reader has seen no code here, so Python's complaint about a line of it would not help.
    reword: ({ kind, content }) =>
      kind === "error" && /^Line \d+: .*\n(Syntax|Name)Error/.test(content) ? { kind, content: UNREADABLE } : null,
    get source() {
      if (boxes.every((box) => !box.value.trim())) return starter;
      return [...blanks.map(([, name], i) => `${name} = ${asPython(boxes[i].value.trim())}`), check].join("\n");
    },
    set source(text) {
      const lines = text.split("\n").filter(Boolean);
      boxes.forEach((box, i) => (box.value = lines[i].replace(/^\w+ = (\.\.\..*)?/, "").replace(/^"(.*)"$/, "$1")));
    },
  };
}
