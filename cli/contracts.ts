import { type Contract, UnusableContract } from '../sdk/services/contracts/contract.js';
import type { Project } from './project.js';
import { UsageError } from './usage-error.js';

/** By service, for those that name one. */
export async function contractsOf({ services, contracts: shelf }: Project): Promise<Map<string, Contract>> {
  const contracts = new Map<string, Contract>();
  try {
    for (const [name, { contract }] of services) if (contract) contracts.set(name, await shelf.of(name));
  } catch (cause) {
    throw cause instanceof UnusableContract ? new UsageError(cause.message, { cause }) : cause;
  }
  return contracts;
}
