// @ts-check
// Shows the explanation of a label, a table's cell or a drawing's part, by hover, touch and keyboard.
(() => {
  // The print page repeats this script for each chapter.
  if (document.getElementById("bb-bubble")) return;
  const bubble = Object.assign(document.createElement("div"), { id: "bb-bubble", role: "status" });
  document.body.append(bubble);

  /** How far from a chart's point, in pixels, a mouse or a finger still means it. */
  const REACH = 28;
  const MARGIN = 8;
  /** @type {Element | undefined} */
  let shown;
  // A tip closes with what it explains, be that replaced, hidden or scrolled away.
  const sight = new IntersectionObserver((changes) => {
    if (changes.filter(({ target }) => target === shown).at(-1)?.isIntersecting === false) show(undefined);
  });

  /** @param {Element} element */
  function tipOf(element) {
    // The browser would show a title as well, and later.
    const title = element.getAttribute("title");
    if (title) element.setAttribute("data-tip", title);
    element.removeAttribute("title");
    const tip = element.getAttribute("data-tip") ?? "";
    // A message puts names in backticks. A drawing's tip is no message, and any backtick in it is a user's.
    if (element instanceof SVGElement) return [tip];
    const code = (/** @type {string} */ textContent) => Object.assign(document.createElement("code"), { textContent });
    return tip.split(/`([^`]+)`/).map((part, index) => (index % 2 ? code(part) : part));
  }

  /** @param {Element | undefined} element */
  function show(element) {
    if (element === shown) return;
    shown?.classList.remove("bb-told");
    shown = element;
    shown?.classList.add("bb-told");
    sight.disconnect();
    if (element) sight.observe(element);
    bubble.replaceChildren(...(element ? tipOf(element) : []));
    place();
  }

  /** Above what it explains, where no finger covers it, and always on the screen. */
  function place() {
    if (!shown) return;
    const box = shown.getBoundingClientRect();
    const room = document.documentElement.clientWidth - bubble.offsetWidth - MARGIN;
    const left = Math.max(MARGIN, Math.min(room, box.left + (box.width - bubble.offsetWidth) / 2));
    const above = box.top - bubble.offsetHeight - MARGIN;
    bubble.style.translate = `${left}px ${above < MARGIN ? box.bottom + MARGIN : above}px`;
  }

  /** @param {Element} figure A drawing or a table. */
  function stopsIn(figure) {
    const stops = [...figure.querySelectorAll("td[title], [data-tip]:not(.bb-tip)")];
    return stops.filter((stop) => stop.getBoundingClientRect().width > 0);
  }

  /** @param {MouseEvent} event */
  function aimedAt({ target, clientX, clientY }) {
    if (!(target instanceof Element)) return undefined;
    const chart = target.closest(":is(.bb-chart, .bb-picture) > svg");
    if (!chart) return target.closest(".bb-tip, .bb-scroll :is([title], [data-tip])") ?? undefined;
    // A column is meant at any height, which only tells close neighbours apart.
    const weight = chart.querySelector(".bb-columns") ? 0.05 : 1;
    let [nearest, least] = [target.closest("g[data-tip]") ?? undefined, REACH];
    for (const point of nearest ? [] : stopsIn(chart)) {
      const box = point.getBoundingClientRect();
      const handicap = point.closest(".bb-muted") ? MARGIN : 0;
      const [across, down] = [box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY];
      const distance = handicap + Math.hypot(across, down * weight);
      if (distance < least) [nearest, least] = [point, distance];
    }
    return nearest;
  }

  /** A drawing or a table is one stop for Tab, and the arrow keys walk through it. @param {KeyboardEvent} event */
  function walk(event) {
    const figure = event.target;
    if (!(figure instanceof Element) || !figure.matches(".bb-chart, .bb-picture, .bb-scroll")) return;
    if (!event.key.startsWith("Arrow") || event.altKey || event.ctrlKey || event.metaKey) return;
    // mdBook would turn the page.
    event.stopPropagation();
    const stops = stopsIn(figure);
    if (!stops.length) return;
    event.preventDefault();
    const step = ["ArrowRight", "ArrowDown"].includes(event.key) ? 1 : -1;
    let next = stops[0];
    if (shown && stops.includes(shown)) {
      const isAcross = ["ArrowLeft", "ArrowRight"].includes(event.key);
      next = (isAcross ? stops[stops.indexOf(shown) + step] : inNextRow(stops, shown, step)) ?? shown;
    }
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    show(next);
  }

  /**
   * The stop most nearly above or below `from` in the next row of a table or a grid, or the next series.
   * @param {Element[]} stops
   * @param {Element} from
   * @param {number} step
   */
  function inNextRow(stops, from, step) {
    const rowOf = (/** @type {Element} */ stop) => stop.closest("tr, .bb-series, .bb-tiles");
    const rows = [...new Set(stops.map(rowOf))];
    const row = rows[rows.indexOf(rowOf(from)) + step];
    const left = from.getBoundingClientRect().left;
    const offset = (/** @type {Element} */ stop) => Math.abs(stop.getBoundingClientRect().left - left);
    return stops.filter((stop) => rowOf(stop) === row).sort((a, b) => offset(a) - offset(b))[0];
  }

  document.addEventListener("pointermove", (event) => event.pointerType === "mouse" && show(aimedAt(event)));
  // A tap lands where the finger did; the click that follows it may have been moved to a nearby element.
  document.addEventListener("pointerup", (event) => show(aimedAt(event)));
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches(".bb-tip")) show(target);
  });
  document.addEventListener("keyup", ({ key }) => {
    if (key === "Escape" || (key === "Tab" && document.activeElement !== shown)) show(undefined);
  });
  document.addEventListener("keydown", walk, true);
  document.addEventListener("scroll", place, true);
})();
