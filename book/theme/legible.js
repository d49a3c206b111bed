// @ts-check
// Keeps tables and code blocks from hiding anything unannounced. It suits any page, with directives or without.
document.addEventListener("DOMContentLoaded", () => {
  // A book may add this script to a page that carries it, and the print page repeats it for each chapter.
  if (document.body.classList.contains("bb-legible")) return;
  document.body.classList.add("bb-legible");

  /** How many pixels of a frame's content don't fit. @param {Element} frame */
  const excess = (frame) => frame.scrollWidth - frame.clientWidth;

  /**
   * Gives each row's first cell a line of its own, if only that brings every column into view.
   * @param {Element} frame
   * @param {HTMLTableElement} table
   */
  function stack(frame, table) {
    const { scrollLeft } = frame;
    table.classList.remove("bb-stacked");
    if (excess(frame) <= 1) return;
    const columns = Math.max(...[...table.rows].map((row) => row.cells.length));
    table.style.setProperty("--columns", String(Math.max(1, columns - 1)));
    table.classList.add("bb-stacked");
    if (excess(frame) > 1) table.classList.remove("bb-stacked");
    frame.scrollLeft = scrollLeft;
  }

  /** @param {Element} frame A table's or a code block's, in which it scrolls. */
  function watch(frame) {
    const table = frame.querySelector("table");
    const cue = Object.assign(document.createElement("div"), { className: "bb-cue", hidden: true });
    cue.textContent = "Scroll sideways for more →";
    (frame.closest("pre") ?? frame).before(cue);
    const fade = () => frame.classList.toggle("bb-more", excess(frame) - frame.scrollLeft > 1);
    const update = () => {
      if (table) stack(frame, table);
      cue.hidden = excess(frame) <= 1;
      fade();
    };
    update();
    frame.addEventListener("scroll", fade);
    document.fonts.addEventListener("loadingdone", update);
    const observer = new ResizeObserver(() => requestAnimationFrame(update));
    for (const element of table ? [frame, table] : [frame]) observer.observe(element);
  }

  document.querySelectorAll("main :is(.bb-scroll, .table-wrapper, pre:not(.bb-code *) > code)").forEach(watch);
});
