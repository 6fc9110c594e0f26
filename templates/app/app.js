// Sends each edit, follows the work, and puts the server's new page in place of the old.
const $ = (id) => document.getElementById(id);
const GONE = "The app no longer answers. Start it again, and use the address that it prints.";
let edits = Promise.resolve(); // one after another, each on the state that the last one made
let followed = null; // the work that the status line shows
let swapping = false;
let lastKey = -Infinity; // when an arrow key was last pressed

async function ask(address, body) {
  const answer = await fetch(address, { method: "POST", body }).catch(() => null);
  if (!answer || answer.status === 403) throw new Error(GONE);
  if (answer.status === 413) throw new Error("That is too large for the app.");
  if (answer.status === 507) throw new Error(await answer.text());
  if (!answer.ok) throw new Error("That did not work. Reload the page, and try again.");
  return answer.json();
}

function say(words, stage = null, again = false) {
  $("words").textContent = words;
  if (!$("progress")) return;
  $("progress").hidden = $("cancel").hidden = stage === null;
  $("progress").value = stage ?? 0;
  $("again").hidden = !again;
}

const complain = (error) => say(error.message);

function edit(action, body) {
  edits = edits
    .then(async () => {
      const { address } = await ask(location.pathname + action, body);
      if (!$("preview")) return location.assign(address);
      history.pushState(null, "", address);
      show();
    })
    .catch(complain);
}

function upload(action, file) {
  const most = Number(document.body.dataset.mostBytes);
  if (file.size > most) return say(`The app takes files of up to ${most / 1e9} GB. The command has no such limit.`);
  say(`Copying ${file.name}…`);
  edit(`${action}?name=${encodeURIComponent(file.name)}`, file);
}

// Resolves to the work's last news, or to null once other work has taken its place.
async function follow(address, extension, again, onNews = () => {}) {
  const work = (followed = { address, extension });
  for (let seen = -1; ; again = false) {
    const news = await ask(`${address}progress/${extension}?seen=${seen}${again ? "&again" : ""}`);
    if (followed !== work) return null;
    say(news.done ? "" : `${news.words}…`, news.done ? null : news.stage);
    if (news.stage > seen) onNews(news);
    if (news.done) return news;
    seen = news.stage;
  }
}

let showing = Promise.resolve();
function show(again = true) {
  const address = location.pathname;
  $("preview").classList.add("stale");
  showing = follow(address, "html", again, (news) => (news.done || news.stage > 1) && refresh(address, news.done))
    .then((news) => {
      if (news?.cancelled) say("Cancelled.", null, true);
      else if (news?.refusal) $("preview").replaceChildren();
      else if (news) preview(address);
    })
    .catch(complain);
}

// The new report takes the old one's place, at the same height, once it is ready.
function preview(address) {
  const frame = Object.assign(document.createElement("iframe"), { title: "The report", src: `${address}preview` });
  frame.sandbox = "allow-same-origin";
  frame.style.visibility = "hidden";
  frame.addEventListener("load", () => {
    if (address !== location.pathname) return frame.remove();
    const old = [...$("preview").children].filter((each) => each !== frame);
    frame.contentDocument.body.style.fontSize = "clamp(12px, 2.1vw, 17.5px)"; // so that its tables fit
    frame.contentWindow.scrollTo(0, old[0]?.contentWindow.scrollY ?? 0);
    old.forEach((each) => each.remove());
    frame.style.visibility = "";
    $("preview").classList.remove("stale");
    takeDrops(frame.contentDocument);
  }, { once: true });
  $("preview").append(frame);
}

let refreshes = 0;
async function refresh(address, done) {
  const number = ++refreshes;
  const text = await fetch(address).then((answer) => answer.text(), () => null);
  if (!text || number !== refreshes || address !== location.pathname) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  swapping = true;
  document.title = page.title;
  for (const part of document.querySelectorAll("[data-live]")) update(part, page.getElementById(part.id));
  swapping = false;
  if (done) pointAtRefusal(false);
}

// Changes only what differs, so that focus, folds, open menus and half-typed text all stay.
function update(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.data !== fresh.data && (old.data = fresh.data));
  const typed = isTyped(old) && old === document.activeElement && old.value !== old.defaultValue && old.value;
  const { value, checked } = fresh;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    fresh.hasAttribute(name) ? old.setAttribute(name, fresh.getAttribute(name)) : old.removeAttribute(name);
  }
  const children = [...fresh.childNodes];
  children.forEach((child, i) => {
    const kept = child.id && [...old.children].find((each) => each.id === child.id);
    while (kept && old.childNodes[i] !== kept && kept.compareDocumentPosition(old.childNodes[i]) & Node.DOCUMENT_POSITION_PRECEDING) {
      old.childNodes[i].remove();
    }
    const here = old.childNodes[i];
    if (here && here.id === child.id) update(here, child);
    else old.insertBefore(child, here ?? null);
  });
  while (old.childNodes.length > children.length) old.lastChild.remove();
  if (old.matches("[type=checkbox], [type=radio]")) old.checked = checked;
  else if (old.matches("[data-edit]:not(button)") && typed === false && old.value !== value) old.value = value;
}

function pointAtRefusal(focus) {
  const control = $($("refusal")?.dataset.control);
  if (!control) return;
  control.closest("details")?.setAttribute("open", "");
  $("refusal").scrollIntoView({ block: focus ? "center" : "nearest" });
  if (focus) control.focus();
}

async function download(extension) {
  await edits;
  await showing;
  const address = location.pathname;
  const news = extension === "toml" ? {} : await follow(address, extension, true);
  if (news?.refusal) say(news.refusal);
  else if (news) Object.assign(document.createElement("a"), { href: `${address}download/${extension}`, download: "" }).click();
}

const isTyped = (control) => control.matches("textarea, input:not([type])");
const send = (control, value) => edit(control.dataset.edit, new URLSearchParams({ name: control.name, value }));

function sendTyped(control) {
  if (swapping || !isTyped(control) || control.value === control.defaultValue) return;
  send(control, (control.defaultValue = control.value));
}

function takeDrops(page) {
  const mark = (on) => document.body.classList.toggle("dropping", on);
  page.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  page.addEventListener("dragleave", () => mark(false));
  page.addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    mark(false);
    if (!file) return;
    event.preventDefault();
    upload($("preview") && /\.toml$/i.test(file.name) ? "config" : "table", file);
  });
}

document.addEventListener("focusout", (event) => sendTyped(event.target));
document.addEventListener("keydown", (event) => {
  lastKey = event.key.startsWith("Arrow") ? event.timeStamp : -Infinity;
  if (event.key === "Enter" && !event.isComposing && event.target.matches("input")) sendTyped(event.target);
});
document.addEventListener("change", ({ target, timeStamp }) => {
  if (target.dataset.upload && target.files[0]) {
    upload(target.dataset.upload, target.files[0]);
    target.value = "";
  } else if (target.dataset.edit && !isTyped(target)) {
    const value = target.type === "checkbox" ? target.checked : target.value;
    clearTimeout(target.pending);
    // Arrow keys pass through choices that are not meant.
    if (timeStamp - lastKey < 100) target.pending = setTimeout(send, 600, target, value);
    else send(target, value);
  }
});
document.addEventListener("click", ({ target }) => {
  if (target.matches("button[data-edit]")) edit(target.dataset.edit);
  else if (target.dataset.download) download(target.dataset.download).catch(complain);
  else if (target.id === "cancel") ask(`${followed.address}cancel/${followed.extension}`).catch(complain);
  else if (target.id === "again") show();
  else if (target.id === "show") pointAtRefusal(true);
});
takeDrops(document);
if ($("preview")) {
  addEventListener("popstate", () => show());
  show();
}
