export type CaseLink = { relation: string; caseId: string };
export type OutsideLink = { relation: string; url: string; title?: string };
export type Link = CaseLink | OutsideLink;

/** What every case type has alike. It is published with each event, unlike the dossier. */
export interface Metadata {
  title?: string;
  labels?: Record<string, string>;
  /** User ids by their part in the case, such as applicant. */
  people?: Record<string, string[]>;
  links?: Link[];
}

export const METADATA_LIMITS = {
  /** Of a label, a part or a relation. */
  nameLength: 100,
  /** Of a title, or a label's value. */
  textLength: 500,
  userLength: 255,
  urlLength: 2000,
  labels: 50,
  parts: 20,
  usersInPart: 100,
  links: 100,
  /** All of it, as JSON. That leaves room in a case event for its 100 steps. */
  bytes: 64 * 1024,
} as const;

/** Any other scheme could run as code in the browser of someone who follows the link. */
export const isWebAddress = (url: string): boolean => /^https?:\/\/[^\s\p{Cc}]+$/iu.test(url) && URL.canParse(url);

/** Links are the same if their relations and their other ends are. */
export const linkKey = (link: Link): string => JSON.stringify([link.relation, 'url' in link ? link.url : link.caseId]);

export const linkedCaseIds = ({ links = [] }: Metadata): string[] =>
  links.flatMap((link) => ('caseId' in link ? link.caseId : []));

/** Without repeats, and without what is empty. Of two links that are the same, the later gives the title. */
export function tidied({ title, labels = {}, people = {}, links = [] }: Metadata): Metadata {
  const parts = Object.entries(people).flatMap(([part, users]) => (users[0] ? [[part, [...new Set(users)]]] : []));
  return {
    ...(title !== undefined && { title }),
    ...(Object.keys(labels).length > 0 && { labels }),
    ...(parts.length > 0 && { people: Object.fromEntries(parts) }),
    ...(links.length > 0 && { links: [...new Map(links.map((link) => [linkKey(link), link])).values()] }),
  };
}

/** Such as "more than 50 labels". */
export function limitPassedBy(metadata: Metadata): string | undefined {
  const { labels = {}, people = {}, links = [] } = metadata;
  const most = METADATA_LIMITS;
  const counts = [
    [Object.keys(labels).length, most.labels, 'labels'],
    [Object.keys(people).length, most.parts, 'parts for people'],
    [Math.max(0, ...Object.values(people).map(({ length }) => length)), most.usersInPart, 'people in one part'],
    [links.length, most.links, 'links'],
    [new TextEncoder().encode(JSON.stringify(metadata)).length, most.bytes, 'bytes of metadata'],
  ] as const;
  const passed = counts.find(([count, limit]) => count > limit);
  return passed && `more than ${passed[1]} ${passed[2]}`;
}
