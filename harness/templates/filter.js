// Shows only the survivors and the rules that have every word typed. The page is whole without it.
const filter = document.getElementById("filter");
const all = (selector) => [...document.querySelectorAll(selector)];
const wereOpen = new Set(all(".file[open]"));
filter.hidden = all("[data-words]").length === 0;
filter.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const item of all("[data-words]")) {
    item.hidden = !words.every((word) => item.dataset.words.toLowerCase().includes(word));
  }
  for (const group of all(".function, .file")) {
    group.hidden = !group.querySelector(".survivor:not([hidden])");
  }
  for (const file of all(".file")) file.open = words.length > 0 || wereOpen.has(file);
  const shown = `${all(".survivor:not([hidden])").length} of ${all(".survivor").length} survivors`;
  filter.lastElementChild.textContent = words.length > 0 ? shown : "";
});
