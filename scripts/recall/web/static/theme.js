// Light or dark: the system's choice, until the user makes one.

const root = document.documentElement;

try {
  root.dataset.theme = localStorage.getItem("theme") ?? "";
} catch {
  // The browser blocks storage.
}

export function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = chosen === system ? "" : chosen;
  try {
    localStorage.setItem("theme", root.dataset.theme);
  } catch {
    // The choice lasts until the page is reloaded.
  }
}
