import { readdirSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { roles } from '../../cli/choices.js';
import { readSettings, unknownSettings } from '../../cli/settings/settings.js';
import { builtInPools, topologyOf } from '../../schemas/topics.js';

const folder = 'deploy/kubernetes';
const read = (file: string) => readFileSync(`${folder}/${file}`, 'utf8');

const kustomization = parse(read('kustomization.yaml'));
const objects = kustomization.resources.flatMap((file) => parseAllDocuments(read(file)).map((each) => each.toJS()));
const ofKind = (wanted: string) => objects.filter(({ kind }) => kind === wanted);
const env = { ...parseEnv(read('settings.env')) };
const settings = readSettings(env);
const topology = topologyOf(settings.NAMESPACE, builtInPools);

function flagOf(deployment, flag: string) {
  const [{ args }] = deployment.spec.template.spec.containers;
  return args.find((arg) => arg.startsWith(`${flag}=`))?.split('=')[1];
}

test('every file is in the kustomization, but for the one that needs the Prometheus Operator', () => {
  const { resources, patches, configMapGenerator } = kustomization;
  const used = [...resources, ...patches.map(({ path }) => path), ...configMapGenerator[0].envs];

  expect(readdirSync(folder).sort()).toEqual([...used, 'kustomization.yaml', 'pod-monitor.yaml'].sort());
});

test('the settings are known, and each role and pool has its processes', () => {
  const deployments = ofKind('Deployment');

  expect(unknownSettings(env)).toEqual([]);
  expect(new Set(deployments.map((each) => flagOf(each, '--roles')))).toEqual(new Set(roles));
  expect(deployments.flatMap((each) => flagOf(each, '--pools') ?? [])).toEqual(builtInPools);
});

test('each consumer scales on every lane of its own group, up to the number of partitions', () => {
  for (const deployment of ofKind('Deployment').filter((each) => flagOf(each, '--roles') !== 'api')) {
    const { commands: processor, lists, pools } = topology;
    const worker = pools.get(flagOf(deployment, '--pools'));
    const { group, lanes } = { processor, lists, worker }[flagOf(deployment, '--roles')];
    const { spec } = ofKind('ScaledObject').find((each) => each.spec.scaleTargetRef.name === deployment.metadata.name);

    expect(spec.triggers.map(({ metadata }) => [metadata.consumerGroup, metadata.topic])).toEqual(
      Object.values(lanes).map(({ name }) => [group, name]),
    );
    expect(spec.maxReplicaCount).toBe(settings.PARTITIONS);
  }
});

test('a pod is probed on its port, and gets time to drain', () => {
  const { spec } = parse(read('process.yaml')).spec.template;

  expect(spec.containers[0].ports).toEqual([{ name: 'http', containerPort: settings.PORT }]);
  expect(spec.terminationGracePeriodSeconds * 1000).toBeGreaterThan(settings.WORKER_DRAIN_MS + 10_000);
});
