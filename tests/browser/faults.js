// These run in the page. Each lists what a reader would find wrong with it.

export function layoutFaults() {
  const faults = [];
  for (const element of [document.documentElement, document.body, document.querySelector(".content")]) {
    if (element.scrollWidth > element.clientWidth + 1) faults.push(`<${element.localName}> scrolls sideways`);
  }
  for (const svg of document.querySelectorAll(".bb-figure svg")) {
    const frame = svg.getBoundingClientRect();
    const labels = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
    labels.forEach(([text, box], index) => {
      if (!frame.width || !box.width) return;
      const margins = [box.left - frame.left, frame.right - box.right, box.top - frame.top, frame.bottom - box.bottom];
      if (Math.min(...margins) < -1) faults.push(`"${text}" is clipped`);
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

/** A column may be out of sight only on a phone, and then with a cue and with the names in view. */
export function tableFaults() {
  const faults = [];
  for (const frame of document.querySelectorAll("main .bb-scroll")) {
    const width = frame.parentElement.clientWidth;
    if (frame.scrollWidth <= width + 1) continue;
    const name = `the table "${frame.innerText.slice(0, 40)}"`;
    if (innerWidth > 600) faults.push(`${name} needs ${frame.scrollWidth} px of ${width}`);
    if (!frame.previousElementSibling?.matches(".bb-cue:not([hidden])")) faults.push(`${name} has no cue`);
    frame.scrollLeft = frame.scrollWidth;
    const left = frame.querySelector("tbody th")?.getBoundingClientRect().left;
    if (left < frame.getBoundingClientRect().left - 1) faults.push(`${name} loses its names`);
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

/** Text in figures and code blocks needs 4.5:1 against what is behind it, or against `paper`. */
export function contrastFaults(paper) {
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
  for (const element of document.querySelectorAll(".bb-figure *, .bb-verdict, .bb-mark, p.bb-note, .hljs-comment")) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const isLine = element.matches(".bb-series > .bb-line");
    if (!(hasText || isLine) || !element.checkVisibility() || element.closest("a")) continue;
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
