// A process for a test to kill: it starts a stack in the folder given, and reports its settings and process ids.
import { startStack } from '../../cli/stack/index.js';

const { settings, servers } = await startStack({ dataDir: String(process.argv[2]) });
process.send?.({ settings, pids: Object.values(servers).map(({ pid }) => pid) });
