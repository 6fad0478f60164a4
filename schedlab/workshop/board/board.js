// Keeps the page current. The server draws everything, so no learner's text is ever handled here.
let shown = document.querySelector("main").innerHTML;

async function follow() {
  let isLost = true;
  try {
    const answer = await fetch(location.href, {signal: AbortSignal.timeout(10000)});
    if (answer.ok) {
      const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("main");
      if (fresh.innerHTML !== shown) {
        shown = fresh.innerHTML;
        document.querySelector("main").replaceWith(fresh);
      }
      isLost = false;
    }
  } finally {
    document.querySelector("#lost").hidden = !isLost;
    setTimeout(follow, 1000);
  }
}

follow();
