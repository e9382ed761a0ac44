import { attribute, type XmlElement } from './xml.js';

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** The elements that contain flow nodes. */
export const SCOPES = words('process subProcess transaction adHocSubProcess');

/** All that a boundary event can be attached to in BPMN 2.0, supported or not. */
export const ACTIVITIES = words(`
  task manualTask userTask serviceTask sendTask receiveTask scriptTask businessRuleTask
  subProcess transaction adHocSubProcess callActivity
`);

/** All that a sequence flow can connect in BPMN 2.0, supported or not. */
export const FLOW_NODES = words(`
  startEvent endEvent intermediateThrowEvent intermediateCatchEvent boundaryEvent
  exclusiveGateway parallelGateway inclusiveGateway eventBasedGateway complexGateway
  ${[...ACTIVITIES].join(' ')}
`);

/** Parts that are read, and of which an element may have several. */
export const REPEATABLE = words(`
  potentialOwner dataInputAssociation dataOutputAssociation camunda:in camunda:out camunda:field
  camunda:executionListener camunda:taskListener camunda:errorEventDefinition
  camunda:inputParameter camunda:outputParameter zeebe:input zeebe:output
`);

/** Parts with no effect on execution, wherever they appear. `@` marks an attribute. */
const INERT = words(`
  @id @name incoming outgoing documentation auditing monitoring categoryValueRef
  laneSet textAnnotation association group performer property supports supportedInterfaceRef
  dataObject dataObjectReference dataStoreReference ioSpecification inputSet outputSet dataInput dataOutput
  @processType @isClosed @definitionalCollaborationRef @gatewayDirection @isImmediate
  @isInterrupting @parallelMultiple @implementation @operationRef operationRef rendering

  @camunda:historyTimeToLive @camunda:versionTag @camunda:isStartableInTasklist
  @camunda:formKey @camunda:formRef @camunda:formRefBinding @camunda:formRefVersion
  @camunda:modelerTemplate @camunda:modelerTemplateVersion camunda:properties
  @camunda:exclusive camunda:failedJobRetryTimeCycle

  zeebe:userTask zeebe:userTaskForm zeebe:formDefinition zeebe:versionTag zeebe:properties
  @zeebe:modelerTemplate @zeebe:modelerTemplateVersion @zeebe:modelerTemplateIcon
`);

type Test = (owner: XmlElement, part: XmlElement | undefined) => boolean;

const withValue = (name: string, ...values: string[]): [string, Test] => [
  `@${name}`,
  (owner) => values.includes(attribute(owner, name) ?? ''),
];
const whenEmpty = (name: string): [string, Test] => [
  name,
  (_owner, part) => part?.children.length === 0 && part.attributes.size === 0,
];

/** Parts that modelling tools also write in a form that asks for nothing. */
const INERT_FORMS = new Map([
  withValue('isForCompensation', 'false', '0'),
  withValue('instantiate', 'false', '0'),
  withValue('startQuantity', '1'),
  withValue('completionQuantity', '1'),
  withValue('camunda:async', 'false'),
  withValue('camunda:asyncBefore', 'false'),
  withValue('camunda:asyncAfter', 'false'),
  withValue('eventGatewayType', 'Exclusive'),
  withValue('triggeredByEvent', 'false', '0'),
  withValue('waitForCompletion', 'true', '1'),
  withValue('behavior', 'All'),
  whenEmpty('camunda:inputOutput'),
  whenEmpty('camunda:formData'),
  whenEmpty('zeebe:ioMapping'),
  whenEmpty('zeebe:assignmentDefinition'),
  whenEmpty('zeebe:executionListeners'),
  whenEmpty('zeebe:taskListeners'),
]);

export const isInert = (name: string, owner: XmlElement, part?: XmlElement): boolean =>
  INERT.has(name) || (INERT_FORMS.get(name)?.(owner, part) ?? false);
