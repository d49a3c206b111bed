// Loads the page again after each build, at the same place.
(() => {
  const { build, ask = "" } = document.currentScript?.dataset ?? {};
  const key = `benchbook-scroll:${location.pathname}`;
  const PAUSE_MS = 200;

  // The browser's own memory of the place gives way to a #fragment, and to a page that changed.
  const place = sessionStorage.getItem(key);
  if (place !== null) {
    sessionStorage.removeItem(key);
    addEventListener("load", () => scrollTo({ top: Number(place), behavior: "instant" }));
  }

  async function look() {
    const latest = await fetch(ask, { cache: "no-store" })
      .then((reply) => (reply.ok ? reply.text() : build))
      .catch(() => build);
    if (latest === build) {
      setTimeout(look, PAUSE_MS);
    } else {
      sessionStorage.setItem(key, String(scrollY));
      location.reload();
    }
  }
  addEventListener("load", look);
})();
