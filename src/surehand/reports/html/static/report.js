// Searching and paging a report's rows. A page of them is unpacked only when it is needed.
(() => {
  const [list, form, pager, none] = ["rows", "find", "pager", "none"].map((id) => document.getElementById(id));
  const { size, index, pages } = JSON.parse(document.getElementById("data").textContent);
  const rows = index.map(([line, status, text], at) => ({ line, status, text: text.toLowerCase(), at }));
  const unpacked = new Map([[0, [...list.children]]]);
  let [matches, page, turn] = [rows, 0, 0];

  async function unpack(packed) {
    const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    const html = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    return html.split(/(?=<details id=)/).filter((one) => one.trim());
  }
  async function elementOf({ at }) {
    const number = Math.floor(at / size);
    if (!unpacked.has(number)) unpacked.set(number, unpack(pages[number]));
    const one = (await unpacked.get(number))[at % size];
    return typeof one === "string" ? Object.assign(document.createElement("template"), { innerHTML: one }).content : one;
  }
  async function draw() {
    const [mine, start] = [++turn, page * size];
    list.ariaBusy = "true";
    const elements = await Promise.all(matches.slice(start, start + size).map(elementOf));
    if (mine !== turn) return;
    list.replaceChildren(...elements);
    list.ariaBusy = "false";
    [list.hidden, none.hidden, pager.hidden] = [!matches.length, !!matches.length, matches.length <= size];
    const [words, back, forth] = pager.children;
    const numbers = { first: start + 1, last: start + elements.length, total: matches.length };
    words.textContent = words.dataset.words.replace(/\{(\w+)\}/g, (_, name) => numbers[name].toLocaleString("en"));
    [back.disabled, forth.disabled] = [page === 0, start + size >= matches.length];
  }
  async function reveal() {
    const row = rows.find(({ line }) => location.hash === `#row-${line}`);
    if (row) form?.reset(), (matches = rows), (page = Math.floor(row.at / size));
    await draw();
    if (row) Object.assign(document.getElementById(`row-${row.line}`), { open: true }).scrollIntoView();
  }

  form?.addEventListener("submit", (event) => event.preventDefault());
  form?.addEventListener("input", () => {
    const [text, status] = [form.elements.text.value.trim().toLowerCase(), form.elements.status.value];
    matches = rows.filter((row) => (!status || row.status === status) && (row.text.includes(text) || `${row.line}` === text));
    page = 0;
    draw();
  });
  for (const button of pager.querySelectorAll("button"))
    button.addEventListener("click", () => ((page += +button.value), draw().then(() => form.scrollIntoView())));
  addEventListener("hashchange", reveal);
  reveal();
})();
