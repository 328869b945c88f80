// Numbers, dates and lists as a reader wants them.

export const count = (value) => value?.toLocaleString("en") ?? "";
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const rounded = (value) =>
  value.toLocaleString("en", { notation: "compact", compactDisplay: "long", maximumSignificantDigits: 3 });
export const fixed = (value, digits = 2) =>
  value
    ?.toFixed(digits)
    .replace(/^-(?=.*[1-9])/, "−")
    .replace("-", "") ?? "";
export const percent = (share) => (share == null ? "" : `${Math.round(100 * share)}%`);
export const chance = (value) => (value != null && value < 0.001 ? "<0.001" : fixed(value, 3));
export const listed = (items) => items.map((item, at) => (at ? [", ", item] : item));
export const spoken = (name) => name.replaceAll(/[_-]/g, " ");
// The service names a setting as the command line does, which means nothing here. What it quotes or counts is a query.
export const unflagged = (text) =>
  text.replace(/“[^”]*”|(?<![\w-])--([a-z][a-z-]*[a-z])(?![a-z-]| \([\d,]+\))/g, (all, name) =>
    name ? `“${spoken(name)}”` : all,
  );
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function size(bytes) {
  const step = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3));
  return `${(bytes / 1000 ** step).toLocaleString("en", { maximumSignificantDigits: 3 })} ${["bytes", "kB", "MB", "GB"][step]}`;
}

// A start in years, with months as twelfths.
export function year(start) {
  if (start == null) return "";
  const months = Math.round(start * 12);
  const whole = Math.floor(months / 12);
  if (start % 1) return `${whole}-${String(months - 12 * whole + 1).padStart(2, "0")}`;
  return whole < 0 ? `${-whole} BC` : String(whole);
}

export const span = (periods) =>
  `${year(periods[0].start)} to ${year(periods.at(-1).end - (periods.at(-1).end % 1 ? 1 / 12 : 1))}`;

// "poverty, human rights" as a list. A query with a comma goes in double quotes.
export const terms = (text) =>
  [...text.matchAll(/\s*["“]([^"”,、，]*[,、，][^"”]*)["”]\s*(?=[,、，]|$)|([^,、，]+)/g)]
    .map(([, quoted, plain]) => (quoted ?? plain).trim())
    .filter(Boolean);
