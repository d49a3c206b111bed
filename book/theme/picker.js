// @ts-check
// Drives the comparer. Every sentence in it was worked out when the book was built: this only picks.
(() => {
  /**
   * Indexed by input, then by implementation; a pair's verdict is under the later of the two.
   * @typedef {{ costs: string[][], verdicts: string[][][] }} Choices
   */

  /**
   * @param {HTMLElement} picker
   * @param {string} suffix Keeps a second comparer's choice apart in the URL.
   */
  function connect(picker, suffix) {
    /** @type {Choices} */
    const choices = JSON.parse(picker.dataset.choices ?? "");
    const selects = [...picker.querySelectorAll("select")];
    const panels = [...picker.querySelectorAll("section")];
    panels.sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index));

    function show() {
      const [a, b, at] = selects.map((select) => select.selectedIndex);
      panels.forEach((panel, index) => {
        panel.hidden = index !== a && index !== b;
        panel.querySelector(".bb-cost")?.replaceChildren(choices.costs[at][index]);
      });
      picker.querySelector(".bb-sources")?.prepend(panels[a], panels[b]);
      const verdict = choices.verdicts[at][Math.max(a, b)][Math.min(a, b)];
      picker.querySelector(".bb-outcome")?.replaceChildren(verdict);
    }

    const asked = new URL(location.href).searchParams;
    for (const select of selects) {
      const value = asked.get(select.name + suffix);
      const index = [...select.options].findIndex((option) => option.value === value);
      if (index >= 0) select.selectedIndex = index;
    }
    picker.addEventListener("change", () => {
      show();
      const url = new URL(location.href);
      for (const select of selects) url.searchParams.set(select.name + suffix, select.value);
      url.hash = picker.id;
      history.replaceState(history.state, "", url);
    });
    picker.querySelector(".bb-controls")?.removeAttribute("hidden");
    show();
  }

  // The print page repeats this script for each chapter, so a comparer with an id is already done.
  document.querySelectorAll(".bb-picker").forEach((picker, index) => {
    if (picker.id || !(picker instanceof HTMLElement)) return;
    const suffix = index ? String(index + 1) : "";
    picker.id = `comparer${suffix}`;
    connect(picker, suffix);
  });
})();
