export interface ModelVersion {
  type: string;
  version: number;
}

export const keyOf = ({ type, version }: ModelVersion): string => `${version} ${type}`;

export function versionOf(key: string): ModelVersion {
  const [version, type] = key.split(' ') as [string, string];
  return { type, version: Number(version) };
}
