// Every page works without this script. It keeps a page up to date, asks before what cannot be undone,
// and lets a form go only once.

document.addEventListener("submit", (event) => {
  const [form, question] = [event.target, event.submitter?.dataset.confirm];
  if (form.method !== "post") return;
  if (form.ariaBusy === "true" || (question && !confirm(question))) return event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => document.querySelectorAll("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

const address = new URL(location.href);
if (address.searchParams.has("said")) address.searchParams.delete("said"), history.replaceState(null, "", address);

const drawn = new Map([...document.querySelectorAll("[data-live]")].map((region) => [region.id, region.innerHTML]));

function redraw(region, fresh) {
  const selecting = !getSelection().isCollapsed && region.contains(getSelection().anchorNode);
  if (!fresh || fresh.innerHTML === drawn.get(region.id) || selecting || region.querySelector("form[aria-busy]")) return;
  const focus = region.contains(document.activeElement) && document.activeElement.outerHTML;
  drawn.set(region.id, fresh.innerHTML);
  region.replaceChildren(...fresh.childNodes);
  if (focus) [...region.querySelectorAll("a,button")].find((one) => one.outerHTML === focus)?.focus({ preventScroll: true });
}

// A card is never moved or replaced: another question must not slide under a pointer that is about to approve.
function grow(list, fresh) {
  const cards = new Map([...fresh.children].map((card) => [card.id, card]));
  for (const card of list.children) {
    if (!cards.delete(card.id)) card.inert = true;
  }
  list.append(...cards.values());
}

async function refresh() {
  const [began, offline] = [performance.now(), document.getElementById("offline")];
  try {
    const response = await fetch(address);
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const region of document.querySelectorAll("[data-live]")) redraw(region, fresh.getElementById(region.id));
    for (const list of document.querySelectorAll("[data-grows]")) grow(list, fresh.getElementById(list.id));
    document.title = fresh.title;
    offline.hidden = true;
  } catch {
    offline.hidden = false;
  }
  // However slow a page is to draw, watching it must leave the machine to the runs.
  setTimeout(refresh, Math.max(document.hidden ? 10_000 : 1000, 5 * (performance.now() - began)));
}
if (document.querySelector("main [data-live]")) setTimeout(refresh, 1000);
