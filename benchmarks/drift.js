// Changes a real page as a redesign would. Each control keeps `truth`, which only the benchmark reads.
({ seed, kinds, words, foreign }) => {
  const random = () => (seed = (seed * 1103515245 + 12345) % 2 ** 31) / 2 ** 31;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const every = (selector) => [...document.querySelectorAll(selector)];
  const controls = every("*").filter((el) => el.truth);
  const token = () => `${pick(["f", "el-", "ctl"])}${Math.floor(random() * 9e5 + 1e5)}`;

  function rewrite(change) {
    const done = new Set();
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const labels = new Map(controls.map((el) => [el.said.replace(/\s/g, "").toLowerCase(), null]));
    const other = (text) => {
      const key = text.replace(/[\s:*]/g, "").toLowerCase();
      if (!key || !labels.has(key)) return text;
      labels.set(key, labels.get(key) ?? change(text.replace(/[:*]/g, "").trim()));
      return labels.get(key);
    };
    while (texts.nextNode())
      if (!texts.currentNode.parentElement.closest("script,style,option,textarea")) done.add(texts.currentNode);
    for (const node of done) node.data = other(node.data);
    for (const el of every("input[type=submit],input[type=button]")) el.value = other(el.value);
    for (const name of ["aria-label", "placeholder", "title"])
      for (const el of every(`[${name}]`)) el.setAttribute(name, other(el.getAttribute(name)));
  }
  const CHANGES = {
    relabelled: () =>
      rewrite((text) => words[text.toLowerCase()] ?? pick([`${text} (new)`, `${text} details`, `The ${text}`])),
    translated() {
      document.documentElement.lang = "de";
      // A label that the table lacks becomes letters with no meaning, which is harder than a translation.
      rewrite((text) => foreign[text.toLowerCase()] ?? [...text].map(() => pick("bdfgklmrstaeiou")).join(""));
    },
    reordered() {
      const holds = (box) => controls.filter((el) => box.contains(el)).length;
      for (const parent of every("form,form *,nav,ul")) {
        const parts = [...parent.children].filter((one) => holds(one));
        if (parts.length < 2 || parent.matches("tr,dl") || parts.some((one) => one.truth && one.labels?.length))
          continue;
        for (const part of parts) if (random() < 0.4) parent.append(part);
      }
    },
    rewrapped() {
      document.body.prepend(Object.assign(document.createElement("div"), { style: "height: 90px" }));
      for (const el of controls.filter((one) => one.matches("button,a,textarea,input:not([class])"))) {
        const box = Object.assign(document.createElement("span"), { className: token() });
        el.replaceWith(box);
        box.append(el);
        el.className = token();
      }
    },
    ids() {
      for (const el of controls.filter((one) => one.id)) {
        const id = token();
        for (const label of [...(el.labels ?? [])]) if (label.htmlFor) label.htmlFor = id;
        el.id = id;
      }
    },
    names() {
      const names = new Map();
      for (const el of controls.filter((one) => one.name))
        el.name = names.get(el.name) ?? names.set(el.name, token()).get(el.name);
    },
  };
  for (const kind of kinds) CHANGES[kind]();
};
