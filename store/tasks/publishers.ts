import type { Failure, Finding, Model } from '../../engine/index.js';

/** An inline task has no save point, so its record could be published for a stretch that is then rolled back. */
export const publishedInline = (taskType: string): Failure => ({
  code: 'PUBLISHED_INLINE',
  message: `The task type "${taskType}" is bound to a topic, and an inline task or a listener cannot publish.`,
  fix: 'Make it a queued task: camunda:type="external" with a camunda:topic, or a zeebe:taskDefinition.',
});

export const inlinePublishers = ({ needs }: Model, isBound: (taskType: string) => boolean): Finding[] =>
  [...needs.inlineTasks]
    .filter(isBound)
    .map((taskType) => ({ elementId: needs.tasks.get(taskType) ?? null, ...publishedInline(taskType) }));
