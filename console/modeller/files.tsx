import { Button, Group, Modal, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { lazy, useState } from 'react';
import { pretty } from '../data/json.js';
import { codeStyles, DialogAction } from '../parts/actions.js';
import { Empty } from '../parts/answer.js';
import { Boundary } from '../parts/boundary.js';
import { download, isForm, isSchema, type Work } from './work.js';

const FormEditor = lazy(() => import('./form-editor.js'));

const kinds = [
  { label: 'New form', ending: '.form', blank: (id: string) => ({ type: 'default', id, components: [] }) },
  { label: 'New schema', ending: '.schema.json', blank: () => ({ type: 'object', properties: {} }) },
];

export function Files({
  work: { name: modelName, resources },
  onChange,
}: {
  work: Work;
  onChange(changes: Partial<Work>): void;
}) {
  const [edited, setEdited] = useState<string>();
  const put = (name: string, text: string) => onChange({ resources: { ...resources, [name]: text } });
  const remove = async (name: string) =>
    onChange({ resources: Object.fromEntries(Object.entries(resources).filter(([each]) => each !== name)) });

  async function add({ ending, blank }: (typeof kinds)[number], id = ''): Promise<void> {
    if (id + ending in resources) throw new Error(`There is a file ${id + ending} already.`);
    put(id + ending, pretty(blank(id)));
    setEdited(id + ending);
  }

  return (
    <Stack gap="sm">
      <TextInput
        size="xs"
        label="The model's file"
        value={modelName.replace(/\.bpmn$/, '')}
        rightSection={
          <Text size="xs" c="dimmed">
            .bpmn
          </Text>
        }
        rightSectionWidth={48}
        onChange={({ target }) => onChange({ name: `${target.value.replaceAll('/', '')}.bpmn` })}
      />
      {Object.keys(resources).length === 0 && (
        <Empty>
          It has no form and no schema. Make one here, and pick it in the properties of a task or the process.
        </Empty>
      )}
      {Object.entries(resources).map(([name, text]) => (
        <Group key={name} gap={4} role="group" aria-label={name}>
          <Text size="sm" w="100%" className="prose">
            {name}
          </Text>
          <Button size="compact-xs" variant="default" onClick={() => setEdited(name)}>
            Edit
          </Button>
          <Button size="compact-xs" variant="default" onClick={() => download(name, text)}>
            Download
          </Button>
          <DialogAction size="compact-xs" label="Remove" isDrastic run={() => remove(name)}>
            <Text size="sm">{name} goes from this copy. Versions that are deployed keep theirs.</Text>
          </DialogAction>
        </Group>
      ))}
      <Group gap="xs">
        {kinds.map((kind) => (
          <DialogAction key={kind.label} label={kind.label} run={({ id }) => add(kind, id)}>
            <TextInput
              name="id"
              label="Name"
              description="Letters, digits and hyphens, such as review."
              required
              pattern="[a-zA-Z_][\w\-]*"
              maxLength={100}
              data-autofocus
            />
          </DialogAction>
        ))}
      </Group>
      <Modal
        opened={edited !== undefined}
        onClose={() => setEdited(undefined)}
        title={edited}
        fullScreen
        closeOnEscape={false}
        closeButtonProps={{ 'aria-label': 'Done' }}
      >
        {edited && isForm(edited) && (
          <Boundary>
            <FormEditor text={resources[edited] ?? ''} onChange={(text) => put(edited, text)} />
          </Boundary>
        )}
        {edited && !isForm(edited) && (
          <Textarea
            label={isSchema(edited) ? 'JSON Schema of the dossier' : 'Decisions, as DMN'}
            description={`The findings say what is wrong with it${isSchema(edited) ? ', once the process names it' : ''}.`}
            autosize
            minRows={20}
            spellCheck={false}
            styles={codeStyles}
            value={resources[edited]}
            onChange={({ target }) => put(edited, target.value)}
          />
        )}
      </Modal>
    </Stack>
  );
}
