// These run in the page. Each lists what a reader would find wrong with it.

export function layoutFaults() {
  const faults = [];
  for (const element of [document.documentElement, document.body, document.querySelector(".content")]) {
    if (element.scrollWidth > element.clientWidth + 1) faults.push(`<${element.localName}> scrolls sideways`);
  }
  for (const svg of document.querySelectorAll(".bb-figure svg")) {
    const frame = svg.getBoundingClientRect();
    if (!frame.width) continue;
    // A drawing that doesn't clip may reach a little into the page's margin.
    const slack = getComputedStyle(svg).overflowX === "visible" ? 6 : 1;
    // Not `getBoundingClientRect`, to which Firefox adds the halo.
    const boxOf = (text) => {
      const { x, y, width, height } = text.getBBox();
      const corner = (x, y) => new DOMPoint(x, y).matrixTransform(text.getScreenCTM());
      const [from, to] = [corner(x, y), corner(x + width, y + height)];
      return new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y);
    };
    const labels = [...svg.querySelectorAll("text")].map((text) => [text.textContent, boxOf(text)]);
    labels.forEach(([text, box], index) => {
      if (!box.width) return;
      const margins = [box.left - frame.left, frame.right - box.right, box.top - frame.top, frame.bottom - box.bottom];
      if (Math.min(...margins) < -slack) faults.push(`"${text}" is clipped`);
      for (const [other, rival] of labels.slice(index + 1)) {
        const across = Math.min(box.right, rival.right) - Math.max(box.left, rival.left);
        const down = Math.min(box.bottom, rival.bottom) - Math.max(box.top, rival.top);
        // A text box is taller than its letters.
        if (across > 1 && down > 3) faults.push(`"${text}" overlaps "${other}"`);
      }
    });
  }
  return faults;
}

/** No text is cut off by a box around it or spills from its cell, unless the box scrolls and says so. */
export function clippingFaults() {
  const faults = new Set();
  // layoutFaults finds what leaves the page.
  const frames = new Map([[document.querySelector("main"), null]]);
  const frameOf = (element) => {
    if (!frames.has(element)) {
      const { overflowX, display } = getComputedStyle(element);
      const isFrame = element.matches("td, th") || (overflowX !== "visible" && display !== "inline");
      frames.set(element, isFrame ? element : frameOf(element.parentElement));
    }
    return frames.get(element);
  };
  const hasCue = (frame) => {
    const cue = (frame.closest("pre") ?? frame).previousElementSibling;
    return getComputedStyle(frame).overflowX === "auto" && cue?.matches(".bb-cue") && cue.checkVisibility();
  };
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    if (!data.trim() || parentElement instanceof SVGElement || !parentElement.checkVisibility()) continue;
    const range = new Range();
    range.setStart(texts.currentNode, data.search(/\S/));
    range.setEnd(texts.currentNode, data.trimEnd().length);
    const box = range.getBoundingClientRect();
    if (!box.width) continue;
    for (let frame = frameOf(parentElement); frame && !hasCue(frame); frame = frameOf(frame.parentElement)) {
      const { left, right } = frame.getBoundingClientRect();
      if (box.left < left - 1 || box.right > right + 1) faults.add(`"${data.trim().slice(0, 40)}" leaves its <${frame.localName}>`);
    }
  }
  return [...faults];
}

/** On a screen, no text is under 11 px, and no verdict or mark under 12 px. */
export function sizeFaults() {
  const faults = new Set();
  for (const element of document.querySelectorAll("main :not(svg *)")) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (!hasText || !element.checkVisibility()) continue;
    const size = parseFloat(getComputedStyle(element).fontSize);
    if (size < (element.matches(".bb-verdict, .bb-mark") ? 12 : 11) - 0.05) faults.add(`${element.localName}.${element.className} has ${size} px`);
  }
  return [...faults];
}

/** Every chart has tips, a finger reaches every tip, and none shows a message's markup or a long bare number. */
export function tipFaults() {
  const faults = new Set();
  for (const chart of document.querySelectorAll(".bb-chart > svg:has(.bb-symbol, .bb-bar, .bb-dots, .bb-columns)")) {
    if (!chart.querySelector("[data-tip]")) faults.add(`no tips in: ${chart.ariaLabel}`);
  }
  for (const title of document.querySelectorAll("main svg title")) faults.add(`only a mouse gets "${title.textContent}"`);
  const bubble = document.getElementById("bb-bubble");
  for (const element of document.querySelectorAll("main :is([title], [data-tip]):not(pre *)")) {
    let tip = element.getAttribute("title") ?? element.getAttribute("data-tip");
    if (!(element instanceof SVGElement)) {
      if (!element.matches(".bb-tip, .bb-scroll *")) faults.add(`only a mouse gets "${tip}"`);
      if (tip.includes("`")) {
        element.dispatchEvent(new PointerEvent("pointerup", { bubbles: true }));
        tip = bubble.textContent;
      }
    }
    if (/`|(?<![\w.])\d{6,}\b/.test(tip)) faults.add(`a tip reads "${tip}"`);
  }
  return [...faults];
}

/** A column may be out of sight only on a phone, only in a table of over five, and then with the names in view. */
export function tableFaults() {
  const faults = [];
  for (const frame of document.querySelectorAll("main :is(.bb-scroll, .table-wrapper)")) {
    const name = `the table "${frame.innerText.slice(0, 40)}"`;
    const isLaptop = innerWidth > 600;
    if (isLaptop && frame.querySelector(".bb-stacked") && matchMedia("screen").matches) faults.push(`${name} is stacked`);
    const width = frame.parentElement.clientWidth;
    if (frame.scrollWidth <= width + 1) continue;
    if (isLaptop || !frame.querySelector("tr > :nth-child(6)")) faults.push(`${name} needs ${frame.scrollWidth} px of ${width}`);
    frame.scrollLeft = frame.scrollWidth;
    const left = frame.querySelector("tbody th")?.getBoundingClientRect().left;
    if (left < frame.getBoundingClientRect().left - 1) faults.push(`${name} loses its names`);
    frame.scrollLeft = 0;
  }
  return faults;
}

/** Code is never cut, no line loses its indent, and only a phone may break a word. */
export function listingFaults() {
  const faults = [];
  for (const line of document.querySelectorAll(".bb-code-line")) {
    if (!line.checkVisibility()) continue;
    const frame = line.closest(".bb-code").getBoundingClientRect();
    const texts = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
    let indent;
    while (texts.nextNode()) {
      for (const word of texts.currentNode.data.matchAll(/\w+|[^\w\s]{1,2}/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, word.index);
        range.setEnd(texts.currentNode, word.index + word[0].length);
        const boxes = [...range.getClientRects()].filter((box) => box.width > 0);
        indent ??= boxes[0].left;
        const fault = (what) => faults.push(`"${word[0]}" ${what} in: ${line.textContent}`);
        if (boxes.some((box) => box.right > frame.right)) fault("is cut");
        if (boxes.some((box) => box.left < indent - 1)) fault("loses its indent");
        if (boxes.length > 1 && innerWidth > 600) fault("is broken");
      }
    }
  }
  return faults;
}

/** Text in links, figures and code blocks needs 4.5:1 against what is behind it, or in print against white. */
export function contrastFaults() {
  const paper = matchMedia("print").matches;
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of ["white", ...layers]) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((value) => linear(value / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const faults = new Set();
  const links = paper ? "main a, main a *" : "a, a *";
  for (const element of document.querySelectorAll(`${links}, .bb-figure *, .bb-verdict, .bb-mark, p.bb-note, .hljs-comment`)) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const isLine = element.matches(".bb-series > .bb-line");
    if (!(hasText || isLine) || !element.checkVisibility()) continue;
    const behind = [];
    for (let node = element; node && !paper; node = node.parentElement) behind.unshift(getComputedStyle(node).backgroundColor);
    const style = getComputedStyle(element);
    const ink = isLine ? style.stroke : element instanceof SVGElement ? style.fill : style.color;
    const [a, b] = [luminance([...behind, ink]), luminance(behind)];
    const ratio = Math.max(a / b, b / a);
    const name = `${element.localName}.${element.getAttribute("class")} ${ink}`;
    if (ratio < (isLine ? 3 : 4.5)) faults.add(`${name} has ${ratio.toFixed(2)}:1`);
    // A label's halo must be the colour of the paper.
    if (paper && element.matches(".bb-chart text") && luminance([style.stroke]) < 1) faults.add(`${name} is smudged`);
  }
  return [...faults];
}
