import type { Variables } from '../../engine/index.js';
import type { Search, TopicFilter } from '../../store/external/offers.js';
import { Refusal } from '../../store/refusal.js';
import type { Sight } from '../../store/rights/sight.js';
import { checkStorable } from '../../store/storable.js';
import type { FetchBody, Topic } from './bodies.js';

export function searchOf({ topics = [], usePriority, sorting }: FetchBody, sight: Sight, tenant: string): Search {
  const order = sorting?.[0]?.sortOrder;
  return {
    topics: topics.map((topic) => filterOf(topic, tenant)),
    sight,
    // Without either, Camunda promises no order.
    byPriority: usePriority === true || order === undefined,
    newestFirst: order === 'desc',
  };
}

function filterOf(topic: Topic, tenant: string): TopicFilter {
  const { topicName, tenantIdIn = [], withoutTenantId, processVariables = {} } = topic;
  // Such a worker would poll for ever, and never learn why it gets nothing.
  if (tenantIdIn.length > 0 && !tenantIdIn.includes(tenant) && !withoutTenantId) {
    throw new Refusal(
      'REQUEST_INVALID',
      `The tenantIdIn of topic "${topicName}" leaves out "${tenant}", the only tenant that these credentials reach.`,
      'Remove the filter, or sign in with a key of the tenant that you mean.',
    );
  }
  const nested = Object.keys(processVariables).find(
    (name) => Object(processVariables[name]) === processVariables[name],
  );
  if (nested !== undefined) {
    throw new Refusal(
      'REQUEST_INVALID',
      `The processVariables of topic "${topicName}" compare "${nested}" with an object or a list.`,
      'Give a plain text, number, boolean or null, without a type.',
    );
  }
  checkStorable(processVariables, 'processVariables', 1);
  return {
    taskType: topicName,
    businessKey: topic.businessKey,
    processIds: allowedByBoth(topic.processDefinitionKey, topic.processDefinitionKeyIn),
    definitionIds: allowedByBoth(topic.processDefinitionId, topic.processDefinitionIdIn),
    versionTag: topic.processDefinitionVersionTag,
    fields: Object.keys(processVariables).length > 0 ? (processVariables as Variables) : undefined,
  };
}

/** An empty list allows all. */
function allowedByBoth(one: string | undefined, list: string[] = []): string[] | undefined {
  if (list.length === 0) return one === undefined ? undefined : [one];
  return list.filter((each) => each === (one ?? each));
}
