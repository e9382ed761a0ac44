import type { ModelFile, Upload } from 'caseline/client';

/** What is open in the modeller: one model, and the files that go with it. */
export interface Work {
  name: string;
  xml: string;
  /** Forms, schemas and decisions, by their paths from the model. */
  resources: Record<string, string>;
  /** Since it was opened or deployed. */
  isChanged: boolean;
}

export const isForm = (name: string): boolean => /\.form$/i.test(name);
export const isSchema = (name: string): boolean => /\.json$/i.test(name);
export const isDecision = (name: string): boolean => /\.dmn$/i.test(name);
const isResource = (name: string): boolean => isForm(name) || isSchema(name) || isDecision(name);

export const uploadsOf = ({ name, xml, resources }: Work): Upload[] =>
  Object.entries({ [name]: xml, ...resources }).map(([name, content]) => ({ name, content }));

/** Files without a model among them join what is open. */
export function workWith(files: ModelFile[], open: Work): Work {
  const models = files.filter(({ name }) => !isResource(name));
  if (models.length > 1)
    throw new Error(
      'The modeller has one model open at a time. Choose one, with its forms, its schema and its decisions.',
    );
  const resources = Object.fromEntries(
    files.filter(({ name }) => isResource(name)).map(({ name, text }) => [name, text]),
  );
  const [model] = models;
  return model
    ? { name: model.name, xml: model.text, resources, isChanged: false }
    : { ...open, resources: { ...open.resources, ...resources }, isChanged: true };
}

/** Its id is its own, so that deploying it replaces nobody's case type. */
export function blankWork(): Work {
  const id = `process-${Math.random().toString(36).slice(2, 7)}`;
  const xml = `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:bpmndi="http://www.omg.org/spec/BPMN/20100524/DI"
    xmlns:dc="http://www.omg.org/spec/DD/20100524/DC" xmlns:modeler="http://camunda.org/schema/modeler/1.0"
    id="definitions" targetNamespace="https://caseline.dev/models" modeler:executionPlatform="Camunda Cloud">
  <process id="${id}" isExecutable="true"><startEvent id="start" /></process>
  <bpmndi:BPMNDiagram id="diagram">
    <bpmndi:BPMNPlane id="plane" bpmnElement="${id}">
      <bpmndi:BPMNShape id="start-shape" bpmnElement="start"><dc:Bounds x="130" y="180" width="36" height="36" /></bpmndi:BPMNShape>
    </bpmndi:BPMNPlane>
  </bpmndi:BPMNDiagram>
</definitions>`;
  return { name: 'model.bpmn', xml, resources: {}, isChanged: false };
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name.split('/').at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
