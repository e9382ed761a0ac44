import type { Registry } from 'prom-client';
import type { Monitoring } from '../../api/routes/monitoring.js';
import type { Scope } from '../../api/routes/probes.js';
import type { Finding, HealthReport } from '../../store/health/report.js';
import type { Role } from '../choices.js';
import { expositionOf } from '../metrics/exposition.js';
import { gaugesOf } from '../metrics/gauges.js';
import { Meters } from '../metrics/meters.js';
import type { Site } from '../site.js';
import type { OwnState } from './facts.js';
import { findingsOf } from './findings.js';
import { type Observer, observerOf } from './observer.js';
import { reportOf } from './report.js';

/** With any other, this process still takes requests, or works off what Kafka has. */
const stopTheProcess = ['NOT_STARTED', 'HALTED', 'DATABASE_UNREACHABLE', 'NOT_SET_UP'];

/** What a process says about one namespace. It outlives the roles, so it answers while they cannot start. */
export class Monitor implements Monitoring {
  readonly meters: Meters;
  readonly #namespace: string;
  readonly #roles: readonly Role[];
  readonly #externalTypes: string[];
  readonly #observe: Observer;
  readonly #standing: () => Omit<OwnState, 'isProcessor'>;

  constructor(site: Site, roles: readonly Role[], standing: () => Omit<OwnState, 'isProcessor'>) {
    this.#namespace = site.db.namespace;
    this.#roles = roles;
    this.#externalTypes = [...site.project.externalTasks.keys()];
    this.#observe = observerOf(site);
    this.#standing = standing;
    this.meters = new Meters(this.#namespace);
  }

  /** Why a case cannot run just now, or why this process cannot do its part. */
  readonly readiness = async (scope: Scope): Promise<Finding[]> => {
    const sights = await this.#observe(scope === 'process' ? 'process' : 'readiness');
    const findings = findingsOf(this.#namespace, sights, this.#own());
    if (scope !== 'process') return findings.filter(({ severity }) => severity === 'outage');
    const decisive = this.#roles.includes('api') ? stopTheProcess : [...stopTheProcess, 'GROUP_NOT_JOINED'];
    return findings.filter(({ code }) => decisive.includes(code));
  };

  readonly report = async (isThorough: boolean): Promise<HealthReport> =>
    reportOf(this.#namespace, await this.#observe(isThorough ? 'doctor' : 'status'), this.#own());

  readonly scrape = async (): Promise<string> => expositionOf(await this.registries());

  readonly countAnswer = (statusCode: number): void => this.meters.countAnswer(statusCode);

  /** There may be hundreds of workers, so they leave the figures of the whole namespace to the other roles. */
  async registries(): Promise<Registry[]> {
    if (!this.#roles.includes('api') && !this.#roles.includes('processor')) return [this.meters.registry];
    const sights = await this.#observe('status');
    const findings = findingsOf(this.#namespace, sights, this.#own());
    return [this.meters.registry, gaugesOf(this.#namespace, sights, findings, this.#externalTypes)];
  }

  #own(): OwnState {
    return { ...this.#standing(), isProcessor: this.#roles.includes('processor') };
  }
}
