import Modeler from 'bpmn-js/lib/Modeler.js';
import {
  BpmnPropertiesPanelModule,
  BpmnPropertiesProviderModule,
  CamundaPlatformPropertiesProviderModule,
  ZeebePropertiesProviderModule,
} from 'bpmn-js-properties-panel';
import camunda8Behaviours from 'camunda-bpmn-js-behaviors/lib/camunda-cloud';
import camunda7Behaviours from 'camunda-bpmn-js-behaviors/lib/camunda-platform';
import camunda from 'camunda-bpmn-moddle/resources/camunda.json';
import zeebe from 'zeebe-bpmn-moddle/resources/zeebe.json';
import caseline from '../../modeller/caseline-moddle.json';
import { withLayout } from '../diagram/with-layout.js';
import { propertiesModule } from './properties/provider.js';
import type { Known } from './properties/settings.js';

/** Both have these attributes, and bpmn-moddle drops the whole process if it is told of them twice. */
const withoutTemplates = <Descriptor extends { types: { name: string }[] }>(descriptor: Descriptor): Descriptor => ({
  ...descriptor,
  types: descriptor.types.filter(({ name }) => name !== 'TemplateSupported'),
});

/** A file may mix the two spellings, and keeps both. The panel is that of one. */
export function createEditor(
  xml: string,
  places: { canvas: HTMLElement; panel: HTMLElement },
  known: () => Known,
): Modeler {
  const isCamunda8 = xml.includes(zeebe.uri) || xml.includes('executionPlatform="Camunda Cloud"');
  return new Modeler({
    container: places.canvas,
    propertiesPanel: { parent: places.panel },
    // It renames the properties of the descriptors that it is given.
    moddleExtensions: structuredClone(
      isCamunda8
        ? { caseline, zeebe, camunda: withoutTemplates(camunda) }
        : { caseline, camunda, zeebe: withoutTemplates(zeebe) },
    ),
    additionalModules: [
      BpmnPropertiesPanelModule,
      BpmnPropertiesProviderModule,
      ...(isCamunda8
        ? [ZeebePropertiesProviderModule, camunda8Behaviours]
        : [CamundaPlatformPropertiesProviderModule, camunda7Behaviours]),
      propertiesModule(isCamunda8, known),
    ],
  });
}

interface Warning {
  message: string;
  element?: { $type: string };
}

/** bpmn-moddle leaves out what it cannot read with only a warning. Saving the file would then lose that. */
export async function openIn(editor: Modeler, xml: string): Promise<void> {
  const { warnings } = await editor
    .get<{ fromXML(xml: string): Promise<{ warnings: Warning[] }> }>('moddle')
    .fromXML(xml);
  const loss = warnings.find(
    ({ message, element }) =>
      /^(unparsable content|unresolved reference)/.test(message) && !/di:/.test(element?.$type ?? ''),
  );
  if (loss)
    throw new Error(
      `The modeller cannot read all of this model, and would lose a part of it: ${loss.message.replace(/\s+/g, ' ')}. Correct that in a text editor.`,
    );
  await editor.importXML(await withLayout(xml));
}
