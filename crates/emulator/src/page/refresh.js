// Keeps the page up to date. A reload would lose the user's typing, selection and focus, so this
// fetches the same page again and replaces only the nodes that have changed.
// @ts-check
/// <reference lib="dom" />

/** @type {(shown: ChildNode, latest: ChildNode) => void} */
const renew = (shown, latest) => {
  const isAlike = shown.cloneNode().isEqualNode(latest.cloneNode());
  if (isAlike && shown.childNodes.length === latest.childNodes.length) {
    const children = Array.from(latest.childNodes);
    children.forEach((child, index) => renew(shown.childNodes[index], child));
  } else {
    shown.replaceWith(latest);
  }
};

while (true) {
  await new Promise((wake) => setTimeout(wake, 2000));
  if (document.hidden) continue;
  try {
    const text = await (await fetch(document.URL)).text();
    const latest = new DOMParser().parseFromString(text, "text/html");
    const parts = latest.querySelectorAll("[data-live]");
    // A proxy in front of a stopped emulator answers with a page of its own.
    if (parts.length === 0) throw new Error("another page");
    for (const part of parts) {
      const shown = document.getElementById(part.id);
      if (shown) renew(shown, part);
    }
  } catch {
    document.getElementById("offline")?.removeAttribute("hidden");
  }
}
