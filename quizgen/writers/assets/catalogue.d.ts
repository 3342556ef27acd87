// What catalogue.js, which writers/site.py generates, declares.
declare const catalogue: {
  title: string;
  bankSize: number | null;
  settings: Settings;
  types: { id: string; title: string; topic: string; minutes: number }[];
};
