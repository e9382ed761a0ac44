import { resolve } from 'node:path';
import { decodeXml } from '../../../engine/index.js';
import type { ServiceConfig } from '../service.types.js';
import { type Contract, UnusableContract } from './contract.js';
import { readContractFile } from './contract-file.js';

/** A project's contracts. Each is read when it is first asked for, and so are the libraries that read it. */
export class ContractShelf {
  readonly #read = new Map<string, Promise<Contract>>();
  readonly #folder: string;
  readonly services: ReadonlyMap<string, ServiceConfig>;

  constructor(folder: string, services: Record<string, ServiceConfig> = {}) {
    this.#folder = folder;
    this.services = new Map(Object.entries(services));
  }

  /** Throws `UnusableContract`, with a whole sentence. */
  of(service: string): Promise<Contract> {
    const contract = this.#read.get(service) ?? this.#readFor(service);
    this.#read.set(service, contract);
    return contract;
  }

  async #readFor(service: string): Promise<Contract> {
    const path = this.services.get(service)?.contract;
    if (!path) throw new UnusableContract(`The service "${service}" has no "contract". Name its OpenAPI or WSDL file.`);
    try {
      return await readContract(resolve(this.#folder, path));
    } catch (cause) {
      if (!(cause instanceof UnusableContract || cause instanceof RangeError)) throw cause;
      const fault = cause instanceof RangeError ? 'it is nested too deeply, or in a circle.' : cause.message;
      throw new UnusableContract(`The contract of the service "${service}" cannot be used: ${fault}`, { cause });
    }
  }
}

async function readContract(file: string): Promise<Contract> {
  const text = readContractFile(file, decodeXml);
  if (/^\s*</.test(text)) return (await import('../wsdl/read-wsdl.js')).readWsdl(file, text);
  return (await import('../openapi/read-openapi.js')).readOpenApi(file, text);
}
