// Keeps the page current, and posts its forms. The server draws everything, so no learner's text is handled here.
const ask = (url, options) => fetch(url, {signal: AbortSignal.timeout(10000), ...options});

const KEPT_ATTRIBUTES = ["open", "aria-disabled"];
// Longer than a double click, and than it takes to see that a row has moved.
const SETTLING_MILLISECONDS = 900;

// Changes only what differs, so that open lists, the focus, a selection and a click that has begun all survive.
function patch(shown, fresh) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (KEPT_ATTRIBUTES.includes(name) || shown.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) shown.setAttribute(name, fresh.getAttribute(name));
    else shown.removeAttribute(name);
  }
  const unused = [...shown.childNodes];
  const pairs = [...fresh.childNodes].map((child) => {
    const index = unused.findIndex((old) => old.nodeName === child.nodeName && old.id === child.id);
    return [index < 0 ? child : unused.splice(index, 1)[0], child];
  });
  unused.forEach((old) => old.remove());
  pairs.forEach(([kept, child], index) => {
    if (kept !== child) patch(kept, child);
    if (shown.childNodes[index] !== kept) shown.insertBefore(kept, shown.childNodes[index] ?? null);
  });
}

const controls = () => [...document.querySelectorAll("main a, main button")];
// What a control does, and to whom. Its element may be used for another after a redraw.
const purposeOf = (control) => control.href ?? control.form?.action;
const settlingTimers = new WeakMap();

function disableUntilSettled(control) {
  control.setAttribute("aria-disabled", "true");
  clearTimeout(settlingTimers.get(control));
  settlingTimers.set(control, setTimeout(() => control.removeAttribute("aria-disabled"), SETTLING_MILLISECONDS));
}

function hasStayed(before, now) {
  const [x, y] = [now.left + now.width / 2, now.top + now.height / 2];
  return before && before.left <= x && x <= before.right && before.top <= y && y <= before.bottom;
}

// A click on a control that has only just arrived was aimed at whatever was there before.
function redraw(fresh) {
  const places = new Map(controls().map((control) => [purposeOf(control), control.getBoundingClientRect()]));
  patch(document.querySelector("main"), fresh);
  const arrived = controls().filter((each) => !hasStayed(places.get(purposeOf(each)), each.getBoundingClientRect()));
  arrived.forEach(disableUntilSettled);
}

function showFailure(text) {
  const notice = document.querySelector("#failed");
  notice.querySelector("span").textContent = text;
  notice.hidden = !text;
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("main :is(a, button, summary)");
  if (!control) return;
  const isRepeated = event.detail > 1;
  if (isRepeated || control.hasAttribute("aria-disabled")) {
    event.preventDefault();
    if (!isRepeated) showFailure("The page changed just before your click, so the click did nothing.");
  } else if (control.href) {
    sessionStorage.setItem("followed-link", Date.now());
  }
});

// The second of two quick clicks on a link lands on the next page.
if (Date.now() - sessionStorage.getItem("followed-link") < SETTLING_MILLISECONDS) controls().forEach(disableUntilSettled);

function showTrouble(id) {
  for (const notice of document.querySelectorAll(".trouble")) notice.hidden = notice.id !== id;
  document.body.classList.toggle("stale", id !== null);
}

let newest = 0;

async function refresh() {
  const turn = ++newest;
  let trouble = "lost";
  let fresh = null;
  try {
    const answer = await ask(location.href);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    // A proxy's error page has neither of these.
    fresh = page.querySelector("main#board");
    if (fresh) trouble = null;
    else if (page.querySelector("main#locked")) trouble = "other-room";
  } catch (error) {
    console.warn("The board does not answer:", error);
  }
  if (turn !== newest) return;
  if (fresh) redraw(fresh);
  showTrouble(trouble);
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  let failure = "The board did not confirm that. Try again when it answers.";
  try {
    const answer = await ask(event.target.action, {method: "POST", redirect: "manual"});
    if (answer.type === "opaqueredirect") failure = "";
    else if (answer.status === 409) failure = await answer.text();
  } catch (error) {
    console.warn("The board does not answer:", error);
  }
  showFailure(failure);
  await refresh();
});

document.querySelector("#failed button").addEventListener("click", () => showFailure(""));

async function follow() {
  try {
    await refresh();
  } finally {
    setTimeout(follow, 1000);
  }
}

follow();
