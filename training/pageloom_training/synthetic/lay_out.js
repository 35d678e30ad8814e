// Fills pages with the elements of <main>, and reports what stands where. It runs in the browser.
async ({ most, repeatsHeader }) => {
  await document.fonts.ready;
  const first = document.querySelector(".page");
  if (!first || !first.querySelector("main")) return { fault: "no .page with a main in it", pages: [] };
  const waiting = [...first.querySelector("main").children];
  first.querySelector("main").replaceChildren();
  const blank = first.cloneNode(true);
  const overflows = (main) => main.scrollHeight > main.clientHeight + 1 || main.scrollWidth > main.clientWidth + 1;

  // Moves the last word, or row, of an element to the start of its continuation.
  const takeWord = (from, to) => {
    const node = from.lastChild;
    if (!node) return false;
    const word = node.nodeType === Node.TEXT_NODE && node.data.match(/(?:[!-~]+\s*|[^])$/u);
    if (word && word.index) node.splitText(word.index);
    to.prepend(from.lastChild);
    return true;
  };
  const divideText = (element, main) => {
    const rest = element.cloneNode(false);
    while (overflows(main) && takeWord(element, rest));
    rest.style.textIndent = 0;
    if (element.textContent.length > 20) return rest;
    element.append(...rest.childNodes);
    return null;
  };
  const divideTable = (table, main) => {
    const whole = table.innerHTML, rest = table.cloneNode(false);
    if (!table.tHead || !table.tBodies[0] || table.querySelector("[rowspan]:not([rowspan='1'])")) return null;
    const widths = [...table.rows[0].cells].map((cell) => `<col style="width: ${cell.offsetWidth}px">`).join("");
    for (const part of [table, rest]) part.insertAdjacentHTML("afterbegin", `<colgroup>${widths}</colgroup>`);
    if (repeatsHeader) rest.append(table.tHead.cloneNode(true));
    const body = rest.createTBody();
    while (overflows(main) && table.rows.length > 1) body.prepend(table.rows[table.rows.length - 1]);
    if (table.rows.length < 2) return (table.innerHTML = whole), null;
    // The first row that had to go may still have room for its first lines.
    const below = body.rows[0], column = below ? [...below.cells].findIndex((cell) => cell.textContent.length > 45) : -1;
    if (column >= 0) {
      const above = table.tBodies[0].appendChild(below.cloneNode(true)), cut = document.createElement("td");
      while (overflows(main) && takeWord(above.cells[column], cut));
      if (overflows(main) || !cut.textContent || above.cells[column].textContent.length < 10) above.remove();
      else {
        for (const cell of below.cells) cell.replaceChildren();
        below.cells[column].append(...cut.childNodes);
        rest.dataset.cut = column;
      }
    }
    return rest;
  };

  const pages = [first];
  while (waiting.length) {
    const main = pages.at(-1).querySelector("main"), element = main.appendChild(waiting.shift());
    if (!overflows(main)) continue;
    const divide = { paragraph: divideText, table: divideTable }[element.dataset.kind];
    const rest = divide && divide(element, main);
    if (rest && rest.textContent.trim()) (rest.dataset.continues = "1"), waiting.unshift(rest);
    else if (!rest) element.remove(), main.children.length && waiting.unshift(element);
    if (pages.length === most) break;
    pages.push(document.body.appendChild(blank.cloneNode(true)));
  }
  if (pages.length > 1 && !pages.at(-1).querySelector("main").children.length) pages.pop().remove();

  const spansOf = (node) =>
    node.nodeType === Node.TEXT_NODE ? [{ text: node.data }]
    : node.dataset?.latex ? [{ text: node.dataset.latex, math: true }]
    : node.tagName === "svg" ? [] : [...node.childNodes].flatMap(spansOf);
  const measure = (page) => {
    const frame = page.getBoundingClientRect();
    const box = (r) => [(r.left - frame.left) / frame.width, (r.top - frame.top) / frame.height,
      (r.right - frame.left) / frame.width, (r.bottom - frame.top) / frame.height];
    const elements = [...page.querySelectorAll("[data-kind]")].map((element) => {
      const range = document.createRange(), style = getComputedStyle(element);
      range.selectNodeContents(element);
      const isText = !element.rows && element.dataset.kind !== "figure";
      return {
        ...element.dataset,
        frames: [...element.getClientRects()].map(box),
        box: box((isText ? range : element).getBoundingClientRect()),
        spans: element.rows ? [] : spansOf(element),
        rows: [...(element.rows || [])].map((row) => [...row.cells].map((cell) => (
          { spans: spansOf(cell), tall: cell.rowSpan, wide: cell.colSpan, box: box(cell.getBoundingClientRect()) }))),
        header_rows: element.tHead ? 1 : 0,
        size: parseFloat(style.fontSize),
        bold: style.fontWeight >= 600,
        visible: element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
      };
    });
    const bare = page.cloneNode(true);
    for (const part of bare.querySelectorAll("[data-kind], style")) part.remove();
    const generated = [page, ...page.querySelectorAll(":not(svg *)")].some((part) => part.tagName === "LI" ||
      ["::before", "::after"].some((side) => !["none", "normal", '""'].includes(getComputedStyle(part, side).content)));
    return { width: frame.width, height: frame.height, elements, unlabelled: generated || !!bare.textContent.trim() };
  };
  return { pages: pages.map(measure) };
}
