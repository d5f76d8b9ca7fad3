import { z } from 'zod';
import { isObject } from '../../../nuget/json-fields.js';
import type { Contents } from '../entry.js';
import type { Link } from '../sbom/graph.js';
import { readSpdxPackages, type SpdxPackage } from '../sbom/spdx.js';
import { checked, child, elements, optionalText, startLine, type JsonNode } from './document.js';

const elementSchema = z.object({
  type: optionalText,
  '@type': optionalText,
  identifier: optionalText,
  relationshipType: optionalText,
});

const packageSchema = z.object({
  name: optionalText,
  software_packageVersion: optionalText,
  software_packageUrl: optionalText,
  software_primaryPurpose: optionalText,
  // Microsoft's sbom-tool writes each identifier as an element of the graph, and its id here.
  externalIdentifier: z.array(z.union([z.string(), z.object({ identifier: optionalText })])).nullish(),
});

/** JSON-LD lets an element be written out in place of its id. */
const LINKS = ['element', 'rootElement', 'from', 'to'];

/** In lower case, and without the underscores that Microsoft's sbom-tool writes. */
const LINK_KINDS = new Map<unknown, Link['kind']>([
  ['dependson', 'dependency'],
  ['hasstaticlink', 'dependency'],
  ['hasdynamiclink', 'dependency'],
  ['hasprerequisite', 'dependency'],
  ['hasoptionaldependency', 'dependency'],
  ['hasprovideddependency', 'dependency'],
  ['contains', 'contains'],
]);

const DEVELOPMENT_SCOPES = new Set<unknown>(['development', 'build', 'test']);

export function readSpdx3(root: JsonNode): Contents {
  const links: Link[] = [];
  const packageNodes: JsonNode[] = [];
  const identifiers = new Map<unknown, string>();
  const describedIds = new Set<unknown>();
  for (const node of withInlineElements(elements(root, '@graph'))) {
    const element = checked(node, elementSchema);
    if (/package$/i.test(element.type ?? element['@type'] ?? '')) packageNodes.push(node);
    else if (element.identifier) identifiers.set(idOf(node), element.identifier);
    const type = element.relationshipType?.toLowerCase().replaceAll('_', '');
    for (const target of linked(node, type === 'describes' ? 'to' : 'rootElement')) describedIds.add(idOf(target));
    const kind = LINK_KINDS.get(type);
    if (kind) links.push(toLink(node, kind));
  }
  const packages = packageNodes.map((node) => toPackage(node, identifiers));
  return readSpdxPackages(packages, describedIds, links);
}

function toLink(node: JsonNode, kind: Link['kind']): Link {
  // `withInlineElements` has counted these against the limit on entries.
  const { value } = child(node, 'to');
  const to = (Array.isArray(value) ? value : [value]).map((value: unknown) => idOf({ value }));
  const isDevelopment = kind === 'dependency' && DEVELOPMENT_SCOPES.has(child(node, 'scope').value);
  return { from: idOf(child(node, 'from')), to, kind: isDevelopment ? 'development' : kind };
}

function* withInlineElements(nodes: JsonNode[]): Generator<JsonNode> {
  for (const node of nodes) {
    yield node;
    yield* withInlineElements(LINKS.flatMap((key) => linked(node, key)).filter(({ value }) => isObject(value)));
  }
}

function linked(node: JsonNode, key: string): JsonNode[] {
  const link = child(node, key);
  if (Array.isArray(link.value)) return elements(node, key);
  return link.value ? [link] : [];
}

function idOf({ value }: Pick<JsonNode, 'value'>): string | undefined {
  const id = isObject(value) ? (value.spdxId ?? value['@id']) : value;
  return typeof id === 'string' ? id : undefined;
}

function toPackage(node: JsonNode, identifiers: Map<unknown, string>): SpdxPackage {
  const fields = checked(node, packageSchema);
  const external = (fields.externalIdentifier ?? []).map((link) =>
    typeof link === 'string' ? (identifiers.get(link) ?? link) : link.identifier,
  );
  return {
    spdxId: idOf(node),
    name: fields.name,
    version: fields.software_packageVersion,
    identifiers: [fields.software_packageUrl, ...external],
    kind: fields.software_primaryPurpose,
    line: startLine(node),
  };
}
