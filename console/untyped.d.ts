// What bpmn.io ships without types, as far as the console uses it.

declare module 'bpmn-auto-layout' {
  export function layoutProcess(xml: string): Promise<string>;
}

declare module 'bpmn-js-properties-panel' {
  type Module = import('didi').ModuleDeclaration;
  export const BpmnPropertiesPanelModule: Module;
  export const BpmnPropertiesProviderModule: Module;
  export const CamundaPlatformPropertiesProviderModule: Module;
  export const ZeebePropertiesProviderModule: Module;
}

declare module 'camunda-bpmn-js-behaviors/lib/*' {
  const behaviours: import('didi').ModuleDeclaration;
  export default behaviours;
}

declare module '@bpmn-io/properties-panel' {
  type Component = (props: object) => unknown;
  export const CheckboxEntry: Component;
  export const Group: Component;
  export const ListGroup: Component;
  export const SelectEntry: Component;
  export const TextFieldEntry: Component;
}
