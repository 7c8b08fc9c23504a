// Without this script, and in print, every pane shows under its own heading.
for (const tabs of document.querySelectorAll(".tabs")) {
  const panes = [...tabs.children];
  const bar = document.createElement("div");
  bar.className = "bar";
  const open = (chosen) => panes.forEach((pane, index) => {
    pane.classList.toggle("closed", index !== chosen);
    bar.children[index].setAttribute("aria-pressed", index === chosen);
  });
  panes.forEach((pane, index) => {
    const button = bar.appendChild(document.createElement("button"));
    button.textContent = pane.firstElementChild.textContent;
    button.addEventListener("click", () => open(index));
  });
  tabs.prepend(bar);
  tabs.classList.add("live");
  open(0);
}

function markCurrentSection() {
  const reached = [...document.querySelectorAll("section")].filter((section) => section.getBoundingClientRect().top < 200);
  const current = "#" + (reached.at(-1) ?? document.querySelector("section")).id;
  for (const link of document.querySelectorAll("nav a")) link.classList.toggle("current", link.hash === current);
}
addEventListener("scroll", markCurrentSection, { passive: true });
markCurrentSection();
