export const themes = ["system", "light", "dark"];

export const chosenTheme = (): string => localStorage.getItem("theme") ?? "system";

export function chooseTheme(theme: string): void {
  localStorage.setItem("theme", theme);
  document.documentElement.dataset.theme = theme;
  dispatchEvent(new Event("theme"));
}

document.documentElement.dataset.theme = chosenTheme();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  dispatchEvent(new Event("theme"));
});
