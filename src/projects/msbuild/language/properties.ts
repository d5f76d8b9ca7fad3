import { basename, dirname, extname, join, sep } from 'node:path';
import { known, Unknown } from '../unknown.js';
import type { Scope } from './scope.js';
import { escape, unescape } from './syntax.js';

const stem = (file: string): string => basename(file, extname(file));

const RESERVED = new Map<string, (scope: Scope) => string>([
  ['msbuildthisfile', ({ file }) => basename(file)],
  ['msbuildthisfilename', ({ file }) => stem(file)],
  ['msbuildthisfileextension', ({ file }) => extname(file)],
  ['msbuildthisfilefullpath', ({ file }) => file],
  ['msbuildthisfiledirectory', ({ file }) => join(dirname(file), sep)],
  ['msbuildprojectfile', ({ projectFile }) => basename(projectFile)],
  ['msbuildprojectname', ({ projectFile }) => stem(projectFile)],
  ['msbuildprojectextension', ({ projectFile }) => extname(projectFile)],
  ['msbuildprojectfullpath', ({ projectFile }) => projectFile],
  ['msbuildprojectdirectory', ({ projectFile }) => dirname(projectFile)],
]);

/** What MSBuild, the SDK or the machine sets, so that to read it as empty would be a guess. */
const SET_ELSEWHERE = new RegExp(
  '^(?:msbuild(?:fileversion|semanticversion|startupdirectory|nodecount|programfiles32|\\w+noroot)' +
    '|netcoresdk\\w+|netcoreroot|bundledn\\w+|latestpatchversionfor\\w+|home|userprofile|path)$',
);

/** What the SDK gives a default that is not modelled, by the time that items are evaluated. */
const DEFAULTED = new RegExp(
  '^(?:optimize|debug(?:type|symbols)|langversion|(?:effective)?analysislevel|enablenetanalyzers' +
    '|enablesourcelink|useapphost|ispublishable|includebuildoutput|generateassemblyinfo|enabledefault\\w*items' +
    '|nugetaudit(?:mode|level)?|(?:base)?outputpath|outdir|intermediateoutputpath' +
    '|target(?:dir|ext|path|filename)|nugettargetmoniker|platformname|configurationname|processorarchitecture)$',
);

/** Throws what is unknown. A property that nothing sets is empty. */
export function readProperty(name: string, scope: Scope): string {
  const key = name.toLowerCase();
  const reserved = RESERVED.get(key);
  if (reserved) return escape(reserved(scope));
  const value = scope.properties.get(key);
  if (value !== undefined) return known(value);
  if (SET_ELSEWHERE.test(key) || (scope.items && DEFAULTED.test(key)))
    throw new Unknown(`$(${name}) comes from the SDK or the machine. Give it with --property`);
  return '';
}

export function textOf(name: string, scope: Scope): string {
  return unescape(readProperty(name, scope)).trim();
}

export function isSetTo(name: string, value: boolean, scope: Scope): boolean {
  return textOf(name, scope).toLowerCase() === String(value);
}
