// @ts-check
// Drives the comparer. Every verdict in it was worked out when the book was built: this only picks.
(() => {
  /**
   * As `Choices` in render/comparer.rs.
   * @typedef {object} Choices
   * @property {string[][][]} costs
   * @property {boolean[][]} timed
   * @property {[string, number, number][][][]} verdicts
   * @property {string[]} marks
   * @property {(number[][] | null)[][]} differences
   * @property {(number | null)[]} sizes
   */

  /**
   * @param {HTMLElement} comparer
   * @param {string} suffix Keeps a second comparer's choice apart in the address.
   */
  function connect(comparer, suffix) {
    /** @type {Choices} */
    const choices = JSON.parse(comparer.dataset.choices ?? "");
    const part = (/** @type {string} */ name) => /** @type {HTMLElement} */ (comparer.querySelector(`.bb-${name}`));
    const selects = [...comparer.querySelectorAll("select")];
    const inputs = selects[2];
    const defaults = selects.map((select) => select.selectedIndex);
    const panels = [...comparer.querySelectorAll("section")];
    panels.sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index));
    const notice = Object.assign(document.createElement("p"), { className: "bb-note bb-unknown", role: "alert" });
    part("controls").after(notice);

    function show() {
      const [a, b, at] = selects.map((select) => select.selectedIndex);
      const [earlier, later] = [Math.min(a, b), Math.max(a, b)];
      const [verdict, marks, results] = choices.verdicts[at][later][earlier];
      const differences = choices.differences[later][earlier];
      panels.forEach((panel, index) => {
        panel.hidden = index !== a && index !== b;
        if (panel.hidden) return;
        const cost = panel.querySelector(".bb-cost");
        if (cost) cost.innerHTML = choices.costs[results][at][index];
        const changed = new Set(differences?.[Number(index === later)]);
        const lines = panel.querySelectorAll(".bb-code > pre .bb-code-line");
        lines.forEach((line, number) => line.classList.toggle("bb-changed", changed.has(number)));
      });
      part("sources").prepend(panels[a], panels[b]);
      part("key").hidden = !differences;
      for (const helper of comparer.querySelectorAll(".bb-helper")) {
        const users = JSON.parse(helper.getAttribute("data-users") ?? "[]");
        helper.toggleAttribute("hidden", !users.includes(a) && !users.includes(b));
      }

      part("outcome").replaceChildren(verdict);
      part("outcome").insertAdjacentHTML("beforeend", choices.marks[marks]);
      const common = choices.timed.map((row) => row[a] && row[b]);
      if (!common[at] && common.includes(true)) offerInput(common.lastIndexOf(true));
    }

    /** A way out of a choice that has no times. @param {number} at */
    function offerInput(at) {
      const textContent = `Compare at ${inputs.options[at].text}`;
      const button = Object.assign(document.createElement("button"), { className: "bb-button", textContent });
      button.addEventListener("click", () => {
        inputs.selectedIndex = at;
        inputs.focus();
        choose();
      });
      part("outcome").append(button);
    }

    /**
     * The option called `typed`; for an input, also the one of that size: `30e6`, `30_000_000`, `30M`.
     * @param {HTMLSelectElement} select
     * @param {string} typed
     */
    function find(select, typed) {
      const options = [...select.options];
      const exact = options.findIndex((option) => option.value === typed);
      if (exact >= 0 || select !== inputs) return exact;
      // A plus sign in an address arrives as a space.
      const digits = typed.trim().replace(/[_,]/g, "").replace(/e /i, "e");
      const size = digits && Number(digits.replace(/[kMG]$/, (unit) => `e${3 * " kMG".indexOf(unit)}`));
      return options.findIndex((option, index) => option.text === typed || choices.sizes[index] === size);
    }

    function followAddress() {
      const asked = new URL(location.href).searchParams;
      const complaints = selects.flatMap((select, n) => {
        const typed = asked.get(select.name + suffix);
        const index = typed === null ? defaults[n] : find(select, typed);
        select.selectedIndex = index < 0 ? defaults[n] : index;
        const [kind, shown] = [select === inputs ? "input" : "implementation", select.selectedOptions[0].text];
        return index < 0 ? [`There is no ${kind} “${typed}” here${shown && `, so this shows ${shown}`}.`] : [];
      });
      notice.textContent = complaints.join(" ");
      notice.hidden = !complaints.length;
      show();
    }

    /** The list whose last change made the newest entry in the history. @type {EventTarget | null} */
    let stepping = null;

    /** Arrow keys change a list at every step, so a run of changes to one list makes one entry. @param {Event} [change] */
    function choose(change) {
      const url = new URL(location.href);
      for (const select of selects) url.searchParams.set(select.name + suffix, select.value);
      url.hash = comparer.id;
      history[change?.target === stepping ? "replaceState" : "pushState"](null, "", url);
      stepping = change?.target ?? null;
      followAddress();
    }

    comparer.addEventListener("change", choose);
    for (const end of ["focusout", "pointerdown", "popstate"]) addEventListener(end, () => (stepping = null));
    addEventListener("popstate", followAddress);
    part("controls").hidden = false;
    followAddress();
  }

  // The print page repeats this script for each chapter, so a comparer with an id is already done.
  document.querySelectorAll(".bb-comparer").forEach((comparer, index) => {
    if (comparer.id || !(comparer instanceof HTMLElement)) return;
    const suffix = index ? String(index + 1) : "";
    comparer.id = `comparer${suffix}`;
    connect(comparer, suffix);
  });
})();
