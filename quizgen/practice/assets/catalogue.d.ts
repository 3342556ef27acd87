// What catalogue.js, which site.py generates, declares.
declare const catalogue: {
  title: string;
  bankSize: number | null;
  settings: Settings;
  types: { id: string; title: string; topic: string; minutes: number }[];
};
