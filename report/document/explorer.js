// Draws the part of the page in which a reader looks around. Names enter the page only as text.
(() => {
  const bill = JSON.parse(document.getElementById("bill").textContent);
  const part = (name) => document.getElementById("explore-" + name);
  const levels = ["Service", "Resource group", "Resource", "Meter"];
  const mostFound = 100;
  const all = [];
  let current = bill.root;

  function link(node, parent) {
    node.path = parent ? [...parent.path, node] : [node];
    all.push(node);
    for (const child of node.k || []) {
      link(child, node);
      node.d = child.d.map((cost, t) => cost + (node.d ? node.d[t] : 0));
    }
  }

  function add(parent, tag, text, attributes = {}) {
    const element = parent.appendChild(document.createElement(tag));
    element.textContent = text;
    for (const name in attributes) element.setAttribute(name, attributes[name]);
    return element;
  }

  const digits = new Intl.NumberFormat("en-US", { minimumFractionDigits: bill.places });
  const money = (minor) => (minor < 0 ? "-" : "") + bill.symbol + digits.format(Math.abs(minor) / 10 ** bill.places);
  const signed = (minor) => (minor > 0 ? "+" : "") + money(minor);

  function opener(parent, node) {
    add(parent, "button", node.n, { type: "button" }).addEventListener("click", () => open(node));
  }

  function open(node) {
    current = node;
    part("search").value = "";
    show();
    part("name").focus();
  }

  function list(heading, nodes, withPlace) {
    const table = part("table");
    table.replaceChildren();
    if (nodes.length === 0) return;
    const head = table.createTHead().insertRow(), body = table.createTBody();
    add(head, "th", heading, { scope: "col" });
    for (const name of bill.before ? [bill.before, bill.period, "Change"] : [bill.period]) {
      add(head, "th", name, { scope: "col", align: "right" });
    }
    for (const node of nodes) {
      const row = body.insertRow(), name = row.insertCell();
      opener(name, node);
      if (withPlace) add(name, "small", node.path.slice(1, -1).map((above) => above.n).join(" › "));
      for (const figure of bill.before ? [money(node.p), money(node.c), signed(node.c - node.p)] : [money(node.c)]) {
        add(row, "td", figure, { align: "right" });
      }
    }
  }

  // Each day of the month has last month's bar beside this month's.
  function chart(node) {
    const before = node.d.slice(0, bill.earlier), now = node.d.slice(bill.earlier);
    const high = Math.max(0, ...node.d), low = Math.min(0, ...node.d), range = high - low || 1;
    const bars = part("bars");
    bars.replaceChildren();
    bars.setAttribute("aria-label", `Cost by day of ${node.n}, at most ${money(high)}`);
    for (let t = 0; t < Math.max(before.length, now.length); t++) {
      const day = add(bars, "div", "", (t + 1) % 5 && t ? {} : { "data-day": t + 1 });
      const told = [];
      for (const [costs, period, tone] of [[before, bill.before, "before"], [now, bill.period, "now"]]) {
        if (costs.length === 0) continue;
        const cost = costs[t] || 0, bar = add(day, "i", "", { class: tone });
        bar.style.height = (100 * Math.abs(cost)) / range + "%";
        bar.style.bottom = (100 * (Math.min(cost, 0) - low)) / range + "%";
        if (t < costs.length) told.push(`${period}, day ${t + 1}: ${money(cost)}`);
      }
      day.title = told.join("\n");
    }
    part("key").textContent = `Cost by day${bill.before ? `: ${bill.before} is pale, ${bill.period} dark` : ""}. ` +
      `The highest day cost ${money(high)}${low < 0 ? `, and the lowest ${money(low)}` : ""}.`;
  }

  function show() {
    const words = part("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    part("path").replaceChildren();
    part("chart").hidden = !bill.daily || words.length > 0;
    for (const above of words.length ? [bill.root] : current.path.slice(0, -1)) opener(part("path"), above);
    if (words.length) return search(words);
    part("name").textContent = current.n;
    part("total").textContent = `${money(current.c)} in ${bill.period}` +
      (bill.before ? `, against ${money(current.p)} in ${bill.before} (${signed(current.c - current.p)}).` : ".") +
      (current.f ? " These items are too small to list one by one." : "");
    chart(current);
    list(levels[current.path.length - 1], current.k || []);
  }

  // An item is found if its own name has one of the words, and it or what it is in has each.
  function search(words) {
    const has = (node, word) => node !== bill.root && node.n.toLowerCase().includes(word);
    const found = all.filter((node) =>
      words.some((word) => has(node, word)) && words.every((word) => node.path.some((above) => has(above, word))));
    found.sort((a, b) => b.c - a.c);
    part("name").textContent = "Search";
    part("total").textContent = `${found.length} found` +
      (found.length > mostFound ? `, of which these are the largest ${mostFound}.` : ".") +
      (all.some((node) => node.f) ? " The smallest items are not named on this page, so they cannot be found." : "");
    list("Name", found.slice(0, mostFound), true);
  }

  link(bill.root);
  part("doubt").textContent = bill.doubt;
  part("search").addEventListener("input", show);
  document.getElementById("explore").addEventListener("keydown", (event) => {
    if (event.key === "Escape") open(part("search").value ? current : current.path.at(-2) || current);
  });
  show();
  for (const element of document.querySelectorAll(".explore")) element.hidden = false;
})();
