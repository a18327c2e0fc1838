// Draws the chosen two translations of each sentence above and below their source.
const sentences = JSON.parse(document.getElementById("data").textContent);
const fields = document.querySelector("form").elements;
const list = document.getElementById("list");
const more = document.getElementById("more");
const SVG = "http://www.w3.org/2000/svg";
let waiting = [];

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function addWords(parent, row, className, linked) {
  const words = Object.assign(add(parent, "div", `row ${className}`), { dir: row.dir });
  return row.words.map((word, i) => add(words, "bdi", linked.has(i) ? "" : "unlinked", word));
}

function drawLinks(svg, pairs) {
  const left = svg.getBoundingClientRect().left;
  const middle = (word) => word.getBoundingClientRect().left + word.offsetWidth / 2 - left;
  const ends = pairs.map((pair) => pair.map(middle));
  const path = svg.appendChild(document.createElementNS(SVG, "path"));
  path.setAttribute("d", ends.map(([top, bottom]) => `M${top} 0L${bottom} ${svg.clientHeight}`).join(""));
}

function addSentence(sentence) {
  const sides = fields.upper.selectedIndex === fields.lower.selectedIndex ? [fields.upper] : [fields.upper, fields.lower];
  const [upper, lower] = sides.map((side) => sentence.rows[side.selectedIndex]);
  const metric = fields.metric.value;
  const scores = sides.map((side) => `${side.value} ${sentence.rows[side.selectedIndex][metric]}`);
  add(list, "p", "note", `Line ${sentence.line}, ${metric}: ${scores.join(", ")}`);
  const drawing = add(add(list, "div", "scroll"), "div", "drawing");
  const gap = () => drawing.appendChild(document.createElementNS(SVG, "svg"));
  const ends = (row, side) => (row ? row.links.map((link) => link[side]) : []);

  const above = addWords(drawing, upper, "", new Set(ends(upper, 1)));
  const first = gap();
  const source = addWords(drawing, sentence.source, "source", new Set([...ends(upper, 0), ...ends(lower, 0)]));
  const second = lower && gap();
  const below = lower && addWords(drawing, lower, "", new Set(ends(lower, 1)));
  if (fields.alike?.checked) drawing.querySelectorAll(".row").forEach((row) => (row.dir = sentence.source.dir));
  drawLinks(first, upper.links.map(([i, j]) => [above[j], source[i]]));
  if (lower) drawLinks(second, lower.links.map(([i, j]) => [source[i], below[j]]));
}

function showMore() {
  waiting.splice(0, 10).forEach(addSentence);
  more.hidden = !waiting.length;
}

function show() {
  const [upper, lower] = [fields.upper.selectedIndex, fields.lower.selectedIndex];
  const score = (sentence, side) => sentence.rows[side][fields.metric.value];
  const lead = (sentence) => score(sentence, upper) - (upper === lower ? 0 : score(sentence, lower));
  const keys = { gap: (s) => -Math.abs(lead(s)), upper: (s) => -lead(s), lower: lead, line: (s) => s.line };
  const key = keys[fields.order.value];
  waiting = [...sentences].sort((a, b) => key(a) - key(b));
  list.replaceChildren();
  showMore();
}

// A turned phone lays the words out anew. Its keyboard and address bar change only the height.
let width = innerWidth;
addEventListener("resize", () => width !== innerWidth && ((width = innerWidth), show()));
document.querySelector("form").addEventListener("change", show);
more.addEventListener("click", showMore);
show();
