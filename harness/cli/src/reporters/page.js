const table = document.querySelector("table");
const failures = document.getElementById("failures");
const search = document.getElementById("search");
const more = document.getElementById("more");
const bodies = [...table.tBodies];

// A document is a tbody: its row of cells, then a hidden row for each group of versions that agree,
// and one for its findings.
table.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  const details = target.closest("tbody").rows[target.value];
  details.hidden = !details.hidden;
});

let pages = 1;
function showPages(pageCount) {
  pages = pageCount;
  const query = search.value.toLowerCase();
  const matchesQuery = (body) => !query || body.querySelector("th").textContent.toLowerCase().includes(query);
  let remaining = pages * more.value;
  for (const body of bodies) {
    const matches = (!failures.checked || body.className === "fails") && matchesQuery(body);
    body.toggleAttribute("hidden", !matches || remaining-- <= 0);
  }
  more.hidden = remaining >= 0;
  more.textContent = `Show more (${-remaining} left)`;
}
failures.addEventListener("change", () => showPages(1));
search.addEventListener("input", () => showPages(1));
more.addEventListener("click", () => showPages(pages + 1));
showPages(1);
