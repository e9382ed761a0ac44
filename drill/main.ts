// npm run drill [-- NAME FLAG…]. Each drill is a script that reads its own flags and sets the exit code.
const drills: Record<string, string> = {
  faults: './faults/main.js',
  fuzz: './fuzz/main.js',
  matrix: './matrix.js',
  migration: './migration/main.js',
  schemathesis: './schemathesis/main.js',
  simulate: './simulator/main.js',
  soak: './soak/main.js',
};

const [first] = process.argv.slice(2);
// The name is taken out, so that a drill sees only its flags.
const [name = 'faults'] = first === undefined || first.startsWith('-') ? [] : process.argv.splice(2, 1);
const script = Object.hasOwn(drills, name) ? drills[name] : undefined;
if (script === undefined) {
  console.error(`Usage: npm run drill -- [${Object.keys(drills).join(' | ')}] [FLAG]…`);
  process.exit(2);
}
await import(script);
