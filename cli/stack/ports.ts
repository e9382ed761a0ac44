import { randomInt } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

// Below the range that kernels give to outgoing connections, one of which could take a port while its server is down.
const LOWEST_PORT = 20_000;
const HIGHEST_PORT = 32_000;

/** Gives each name a free port: the one that `file` remembers for it, if that is still free. */
export async function choosePorts<Name extends string>(file: string, names: Name[]): Promise<Record<Name, number>> {
  const remembered = await readPorts(file);
  const ports: Record<string, number> = {};
  for (const name of names) {
    let port = remembered[name];
    while (!isUnprivilegedPort(port) || Object.values(ports).includes(port) || !(await isFree(port))) {
      port = randomInt(LOWEST_PORT, HIGHEST_PORT);
    }
    ports[name] = port;
  }
  await writeFile(file, `${JSON.stringify(ports, null, 2)}\n`);
  return ports;
}

async function readPorts(file: string): Promise<Record<string, unknown>> {
  try {
    return { ...JSON.parse(await readFile(file, 'utf8')) };
  } catch {
    return {}; // Missing or damaged: new ports do as well.
  }
}

function isUnprivilegedPort(port: unknown): port is number {
  return typeof port === 'number' && Number.isInteger(port) && port >= 1024 && port <= 65_535;
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const listener = createServer((socket) => socket.destroy());
    listener.on('error', (error: NodeJS.ErrnoException) =>
      error.code === 'EADDRINUSE' ? resolve(false) : reject(error),
    );
    listener.listen(port, LOOPBACK, () => listener.close(() => resolve(true)));
  });
}
