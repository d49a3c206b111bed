// @ts-check
// What a script adds to listings and charts. Without one, all of each is simply shown.
document.addEventListener("DOMContentLoaded", () => {
  // The print page repeats this script for each chapter.
  if (document.body.classList.contains("bb-ready")) return;
  document.body.classList.add("bb-ready");

  const LONGEST_UNFOLDED = 36;
  const FEWEST_TO_CHOOSE_FROM = 4;

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {string} className
   * @param {(Node | string)[]} children
   */
  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }

  /** Long listings that stand side by side fold and unfold together. @param {Element} sources */
  function fold(sources) {
    /** @type {[HTMLButtonElement, number][]} */
    const buttons = [];
    const toggle = () => {
      const isFolded = sources.classList.toggle("bb-folded");
      for (const [button, lines] of buttons) {
        button.textContent = isFolded ? `Show all ${lines} lines` : "Show less";
        button.ariaExpanded = String(!isFolded);
      }
    };
    for (const code of sources.querySelectorAll(":is(.bb-code, .bb-set-up) > pre")) {
      const lines = code.querySelectorAll(".bb-code-line").length;
      if (lines <= LONGEST_UNFOLDED) continue;
      const button = make("button", "bb-button");
      button.addEventListener("click", () => {
        toggle();
        if (button.ariaExpanded === "false") button.scrollIntoView({ block: "nearest" });
      });
      code.classList.add("bb-long-code");
      code.after(button);
      buttons.push([button, lines]);
    }
    toggle();
  }

  /** @param {Element} helper */
  function offerHelper(helper) {
    helper.parentElement?.removeAttribute("hidden");
    helper.addEventListener("toggle", () => {
      const stored = helper.querySelector("script");
      if (!stored) return;
      stored.outerHTML = stored.text;
      for (const code of helper.querySelectorAll("pre > code")) Reflect.get(window, "hljs")?.highlightBlock(code);
    });
  }

  /** With no line picked, all are drawn alike. @param {Element} chart */
  function offerLines(chart) {
    const nameOf = (/** @type {Element} */ line) => line.getAttribute("data-series") ?? "";
    // Each is there twice, in the wide drawing and in the narrow one.
    const lines = [...chart.querySelectorAll("[data-series]")];
    const byName = new Map(lines.map((line) => [nameOf(line), line]));
    if (byName.size < FEWEST_TO_CHOOSE_FROM) return;
    const picked = new Set([...chart.querySelectorAll(".bb-wide .bb-featured")].map(nameOf));

    const summary = make("summary", "");
    const reset = make("button", "bb-button", "Show all alike");
    const buttons = [...byName].map(([name, line]) => {
      const colour = [...line.classList].find((name) => name.startsWith("bb-colour")) ?? "";
      return Object.assign(make("button", "bb-button", make("span", colour), name), { value: name });
    });
    const show = () => {
      for (const line of lines) {
        line.classList.toggle("bb-picked", picked.has(nameOf(line)));
        line.classList.toggle("bb-muted", picked.size > 0 && !picked.has(nameOf(line)));
      }
      for (const button of buttons) button.ariaPressed = String(picked.has(button.value));
      summary.textContent = picked.size ? `Pick out lines (${picked.size} of ${byName.size})` : "Pick out lines";
    };
    const toggle = (/** @type {string} */ name) => {
      if (!picked.delete(name)) picked.add(name);
      show();
    };
    for (const button of buttons) button.addEventListener("click", () => toggle(button.value));
    for (const line of lines) {
      for (const label of line.querySelectorAll("text")) label.addEventListener("click", () => toggle(nameOf(line)));
    }
    reset.addEventListener("click", () => {
      picked.clear();
      show();
    });
    const chooser = make("details", "bb-chooser", summary, make("div", "", ...buttons, reset));
    // On a phone the buttons would take as much room as the chart.
    chooser.open = picked.size > 0 && matchMedia("(width > 700px)").matches;
    chart.after(chooser);
    show();
  }

  document.querySelectorAll(".bb-sources").forEach(fold);
  document.querySelectorAll(".bb-helper").forEach(offerHelper);
  document.querySelectorAll(".bb-chart").forEach(offerLines);
  // Text that was kept from the search index becomes text that can be selected.
  for (const span of document.querySelectorAll("[data-unsearched]")) {
    span.replaceWith(span.getAttribute("data-unsearched") ?? "");
  }
});
