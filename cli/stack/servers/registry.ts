import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { LOOPBACK } from '../ports.js';
import { answersOk } from '../probes.js';
import type { ServerSpec } from '../server.js';
import { jvm } from './jvm.js';
import type { JvmSite } from './site.js';

/** Where this version of Apicurio serves Confluent's API. */
export const REGISTRY_BASE_PATH = '/apis/ccompat/v6';

export async function prepareRegistry(site: JvmSite, port: number): Promise<ServerSpec> {
  const address = `http://${LOOPBACK}:${port}${REGISTRY_BASE_PATH}`;
  await mkdir(site.folder, { recursive: true });
  return {
    title: 'The schema registry',
    address,
    program: jvm(site, [
      `-Dquarkus.http.host=${LOOPBACK}`,
      `-Dquarkus.http.port=${port}`,
      // With H2's usual write delay, a crash forgets schemas, and their ids then go to other schemas.
      '-Dquarkus.datasource.jdbc.url=jdbc:h2:file:./schemas;WRITE_DELAY=0',
      // One request at a time: on H2, two registrations at once wait for each other's locks until one fails.
      '-Dquarkus.thread-pool.max-threads=1',
      '-jar',
      await runnerJar(join(site.jars, 'registry')),
    ]),
    logFile: site.logFile,
    isReady: () => answersOk(`${address}/subjects`),
    stopSignal: 'SIGTERM',
  };
}

async function runnerJar(folder: string): Promise<string> {
  const name = (await readdir(folder)).find((file) => file.endsWith('-runner.jar'));
  if (!name) throw new Error(`${folder} holds no registry. Delete the folder above it to download the servers again.`);
  return join(folder, name);
}
