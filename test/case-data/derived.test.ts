import { describe, expect, test } from 'vitest';
import { tag } from '../engine/model-builder.js';
import { deriving, kitFor, label, link, people } from './models.js';

const caseId = '0198a7a0-0000-7000-8000-00000000000a';

async function startWith(dossier: object, attributes: Record<string, string>, ...rules: string[]) {
  return (
    await kitFor(
      deriving('claim', attributes, ...rules)
        .userTask('review')
        .end(),
    )
  ).start('claim', dossier);
}

describe('derived metadata', () => {
  test('follows the dossier to the end of the case, and leaves out what is not set', async () => {
    const claim = await startWith(
      { owner: 'cn=ana,o=x' },
      { title: 'Claim for ${address.street}' },
      label('kind', 'motor'),
      label('town', '=address.town'),
      people('applicant', '${owner}'),
      people('applicant', '=partners'),
      link('parent', { caseId: '=parent' }),
      link('map', { url: 'https://maps.example/?q=${address.street}', title: '=address.town' }),
    );
    expect(claim.metadata).toEqual({ labels: { kind: 'motor' }, people: { applicant: ['cn=ana,o=x'] } });

    const address = { street: '1 Quay', town: 'Cork' };
    await claim.complete('review', { address, owner: null, partners: ['bo', 7, 'bo'], parent: caseId.toUpperCase() });

    expect([claim.status, claim.incidents]).toEqual(['completed', []]);
    expect(claim.metadata).toEqual({
      title: 'Claim for 1 Quay',
      labels: { kind: 'motor', town: 'Cork' },
      people: { applicant: ['bo', '7'] },
      links: [
        { relation: 'parent', caseId },
        { relation: 'map', url: 'https://maps.example/?q=1%20Quay', title: 'Cork' },
      ],
    });
    expect(() => claim.expect({ metadata: { links: [] } })).toThrow('metadata.links: expected []');
  });

  test.each([
    [0, '0'],
    [-1.5e-7, '-0.00000015'],
    [1e21, '1000000000000000000000'],
    [false, 'false'],
    [' ', undefined],
    [`${'x'.repeat(498)}😀😀`, `${'x'.repeat(498)}…`],
  ])('writes value %# as a label', async (value, text) => {
    expect((await startWith({ value }, {}, label('a', '${value}'))).metadata.labels?.a).toBe(text);
  });

  test.each([
    [label('a', '${value}'), { secret: 1 }, 'label "a" of "claim" failed: it gave an object'],
    [label('a', '${value * 2}'), 'secret', 'label "a" of "claim" failed'],
    [people('a', '${value}'), [['secret']], 'people "a" of "claim" failed'],
    [link('a', { url: '${value}' }), 'javascript:secret', 'http(s) URL'],
    [link('a', { caseId: '${value}' }), 'secret', "a case's id"],
    [people('a', '${value}'), Array.from({ length: 101 }, (_, index) => index), 'more than 100 people in one part'],
  ])('that fails is left out, holds nothing up, and is reported until it is mended: %s', async (rule, value, cause) => {
    const claim = await startWith({ value }, {}, rule);

    expect([claim.open, claim.metadata]).toEqual([['review'], {}]);
    expect(claim.incidents).toMatchObject([{ code: 'METADATA_FAILED', message: expect.stringContaining(cause) }]);
    expect(claim.incidents[0].message).not.toContain('secret');
    expect((await claim.set({}, ['value'])).incidents).toEqual([]);
  });

  test('that would pass a limit is left out alone', async () => {
    const value = Array.from({ length: 101 }, (_, index) => `https://files.example/${index}`);
    const rules = [link('a', { url: '=value' }), people('b', '=value'), people('applicant', 'ana'), label('c', 'd')];

    const claim = await startWith({ value }, {}, ...rules);

    expect(claim.metadata).toEqual({ people: { applicant: ['ana'] }, labels: { c: 'd' } });
    expect(claim.incidents[0].message).toMatch(/100 people in one part.*100 links/);
  });

  test('cannot change the dossier', async () => {
    expect((await startWith({}, { title: "${execution.setVariable('a', 1)}" })).dossier).toEqual({});
  });

  test.each([
    label('a', '${1 +}'),
    label('a', ''),
    label('', 'x'),
    label('${name}', 'x'),
    label('a', 'x') + label('a', 'y'),
    link('a', {}),
    link('a', { url: 'ftp://files.example' }),
    link('a', { caseId: '=id', url: '=url' }),
    tag('caseline:label', { name: 'a', value: 'x', type: 'number' }),
    tag('caseline:labels', {}),
  ])('is refused as %s', async (rule) => {
    expect(await deriving('claim', {}, rule).end().findings()).toEqual(['claim: INVALID_SETTING']);
  });
});
