// Draws the chosen two translations of each sentence above and below their source.
const { sentences, languages } = JSON.parse(document.getElementById("data").textContent);
const [form, list, more, count] = ["choices", "list", "more", "count"].map((id) => document.getElementById(id));
const fields = form.elements;
const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: "600 15px system-ui, sans-serif" });
const PITCH = 78; // from one row of words to the next
let waiting = [];

function add(parent, tag, attributes = {}, text = "") {
  const isDrawn = tag === "svg" || parent instanceof SVGElement;
  const child = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  return parent.appendChild(Object.assign(child, { textContent: text }));
}
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const chosen = () => [...new Set([fields.upper.selectedIndex, fields.lower.selectedIndex])];
const moved = (sentence) => chosen().flatMap((n) => sentence.rows[n].swaps[fields.relation?.value] ?? []);

function addRow(svg, row, y, width) {
  const isRtl = (fields.alike?.checked ? row.source : row).dir === "rtl";
  const group = add(svg, "g", { class: row === row.source ? "source" : "", lang: row.lang, direction: row.dir });
  add(svg, "text", { class: "name", x: 0, y: y - 19 }, row.name);
  const gap = (width - sum(row.widths)) / row.words.length;
  return row.words.map((word, n) => {
    const x = sum(row.widths.slice(0, n)) + row.widths[n] / 2 + gap * (n + 0.5);
    const text = add(group, "text", { x: isRtl ? width - x : x, y, tabindex: -1 }, word);
    return Object.assign(text, { partners: [] });
  });
}

function addSentence(sentence) {
  const item = add(list, "article", { id: `line-${sentence.line}`, tabindex: -1 });
  const heading = add(item, "p", { class: "note" });
  add(heading, "a", { href: `#${item.id}` }, `Line ${sentence.line}`);
  const [upper, lower] = chosen().map((n) => ({ ...sentence.rows[n], name: fields.upper.options[n].text, lang: languages[1] }));
  const scores = [upper, lower].filter(Boolean).map((row) => `${row.name} ${row[fields.metric.value] ?? "–"}`);
  heading.append(sentence.left_out ? ` is left out: ${sentence.left_out}` : `, ${fields.metric.value}: ${scores.join(", ")}`);

  const source = { ...sentence.source, name: "source", lang: languages[0] };
  const rows = [upper, source, lower].filter(Boolean);
  for (const row of rows) {
    row.words = row.text.match(/[^ ]+/g) ?? [];
    Object.assign(row, { source, widths: row.words.map((word) => ruler.measureText(word).width + 10) });
  }
  const [width, height] = [Math.max(320, ...rows.map((row) => sum(row.widths))), PITCH * rows.length - 38];
  const box = add(item, "div", { class: "scroll" });
  const svg = add(box, "svg", { class: "links", viewBox: `0 0 ${width} ${height}`, width, height });
  const lines = add(svg, "g");
  const words = rows.map((row, n) => addRow(svg, row, 30 + PITCH * n, width));
  for (const side of lower ? [0, 2] : [0]) {
    const links = (rows[side].links.match(/\S+/g) ?? []).map((link) => link.split("-").map(Number));
    const ends = side ? [36 + PITCH, 14 + 2 * PITCH] : [14 + PITCH, 36];
    for (const [ours, theirs] of links.map(([i, j]) => [words[1][i], words[side][j]])) {
      const line = add(lines, "line", { x1: ours.getAttribute("x"), y1: ends[0], x2: theirs.getAttribute("x"), y2: ends[1] });
      ours.partners.push(theirs, line);
      theirs.partners.push(ours, line);
    }
    words[1].forEach((word, i) => links.some((link) => link[0] === i) || word.classList.add(side ? "unlinked" : "unlinked-above"));
    words[side].forEach((word) => word.partners.length || word.classList.add("unlinked"));
  }
  for (const word of (moved(sentence)[0] ?? []).map((i) => words[1][i])) {
    [word, ...word.partners].forEach((each) => each.classList.add("marked"));
  }
  words[1][0]?.setAttribute("tabindex", 0);
  // A partner that is out of view can still be read here.
  const caption = add(item, "p", { class: "note partners", "aria-live": "polite" });
  const point = ({ target, type }) => {
    const active = target.partners && /over|focusin/.test(type) ? [target, ...target.partners] : [];
    svg.querySelectorAll("text, line").forEach((each) => each.classList.toggle("active", active.includes(each)));
    caption.replaceChildren();
    active.filter((each) => each.partners).forEach((word) => add(caption, "bdi", {}, word.textContent));
  };
  for (const type of ["pointerover", "pointerleave", "focusin", "focusout"]) box.addEventListener(type, point);
  box.addEventListener("keydown", (event) => {
    const row = words.findIndex((each) => each.includes(event.target));
    const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
    if (row < 0 || !words[row + down]) return;
    const x = (word) => word.getAttribute("x") - event.target.getAttribute("x");
    const ahead = words[row + down].filter((word) => down || x(word) * across > 0);
    ahead.sort((a, b) => Math.abs(x(a)) - Math.abs(x(b)))[0]?.focus();
    event.preventDefault();
  });
  cut.observe(box);
  return item;
}

function showMore() {
  const [first] = waiting.splice(0, 10).map(addSentence);
  more.hidden = !waiting.length;
  return first;
}

// Tokens have spaces that the user's own text lacks, so a search ignores spaces.
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
function show() {
  const [upper, lower] = chosen();
  const [query, addressed] = [fold(fields.search.value), Number(location.hash.replace("#line-", ""))];
  const score = (sentence, side) => sentence.rows[side]?.[fields.metric.value] ?? 0;
  const lead = (sentence) => score(sentence, upper) - score(sentence, lower);
  const key = { gap: (s) => -Math.abs(lead(s)), upper: (s) => -lead(s), lower: lead, line: (s) => s.line }[fields.order.value];
  const rank = (s) => (s.line === Number(query) ? -2 : s.line === addressed ? -1 : +(s.awkward && fields.order.value !== "line"));
  const has = (s) => [s.source, ...chosen().map((n) => s.rows[n])].some((row) => fold(row.text).includes(query));
  waiting = sentences.filter((s) => s.line === Number(query) || (has(s) && (!fields.relation?.value || moved(s).length)));
  waiting.sort((a, b) => rank(a) - rank(b) || key(a) - key(b));
  count.textContent = `${waiting.length.toLocaleString("en")} of ${sentences.length.toLocaleString("en")} sentences.`;
  list.replaceChildren();
  showMore();
}

function openAddress() {
  if (!location.hash.startsWith("#line-")) return;
  if (!document.getElementById(location.hash.slice(1))) {
    for (const field of [fields.search, fields.relation ?? {}]) field.value = "";
    show();
  }
  document.getElementById(location.hash.slice(1))?.focus();
  document.activeElement.scrollIntoView();
}

form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => showMore().focus());
addEventListener("hashchange", openAddress);
// After Back, the browser restores the menus only once the page is shown.
addEventListener("pageshow", (event) => event.persisted || setTimeout(() => (show(), openAddress())));
show();
