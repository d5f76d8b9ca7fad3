import { remember } from '../support/remember.js';
import { ALSO_USES, CONTAINS, PREDECESSORS, SYNONYMS } from './framework-families.js';
import { allMembers, compareNumbers, frameworkFrom, parseFramework, type Framework } from './framework-parts.js';
import { PROFILE_STANDARDS } from './portable-profiles.js';

/** Profiles that make no difference to what can be used. */
const SAME_PROFILES = new Map([
  ['net client', ''],
  ['sl wp71', 'wp'],
]);

const reaches = new WeakMap<Framework, Framework[]>();

/** Whether a project for one framework can use what was built for another. */
export function canUse(project: Framework, built: Framework): boolean {
  if (project.family === 'any' || built.family === 'any') return true;
  if (project.family === 'unsupported' || built.family === 'unsupported') return false;
  if (project.key === built.key || built.family === 'agnostic') return true;
  if (built.family === 'portable') {
    const needed = project.family === 'portable' ? project.members : [project];
    const offered = allMembers(built);
    return needed.length <= offered.length && needed.every((one) => offered.some((other) => canUse(one, other)));
  }
  return isPredecessor(built, project) || reachOf(project).some((reached) => covers(reached, built));
}

/** Whether it is the family that the project's platform replaced, as .NET for Android replaced MonoAndroid. */
export function isPredecessor({ family }: Framework, project: Framework): boolean {
  return PREDECESSORS.get(project.platform) === family && compareNumbers(project.version, [6]) >= 0;
}

/** Whether the other is this framework, or an earlier one of its family. */
function covers(framework: Framework, other: Framework): boolean {
  return (
    framework.family === other.family &&
    profileOf(framework) === profileOf(other) &&
    compareNumbers(framework.version, other.version) >= 0 &&
    (other.platform === '' || coversPlatform(framework, other))
  );
}

function coversPlatform(framework: Framework, other: Framework): boolean {
  const [ours, theirs] = [framework.platformVersion, other.platformVersion];
  if (framework.platform !== other.platform || compareNumbers(ours, theirs) < 0) return false;
  // From .NET 10 on, the fourth number of a Windows 10 version names a WinRT projection, and those do not mix.
  const hasProjection =
    framework.platform === 'windows' && [framework.version, theirs].every(([major = 0]) => major >= 10);
  return !hasProjection || (ours[3] ?? 0) === (theirs[3] ?? 0);
}

function profileOf({ family, profile }: Framework): string {
  return SAME_PROFILES.get(`${family} ${profile}`) ?? profile;
}

/** The framework itself, and all that it leads to in other families. */
function reachOf(framework: Framework): Framework[] {
  return remember(reaches, framework, () => {
    const reached = new Map([[framework.key, framework]]);
    // The loop also visits what it adds.
    for (const from of reached.values()) for (const next of stepsFrom(from)) reached.set(next.key, next);
    return [...reached.values()];
  });
}

function stepsFrom(framework: Framework): Framework[] {
  const { family, version, profile } = framework;
  const isCovered = (name: string): boolean => covers(framework, parseFramework(name));
  const standard = family === 'portable' && /^\d+$/.test(profile) ? PROFILE_STANDARDS[profile] : undefined;
  const steps = [
    ...SYNONYMS.filter((names) => names.some(isCovered)).flat(),
    ...Object.entries(ALSO_USES).flatMap(([name, others]) => (isCovered(name) ? others : [])),
    ...(standard ? [standard] : []),
  ].map(parseFramework);
  const contained = profile === '' && CONTAINS.get(family);
  return contained ? [...steps, frameworkFrom({ family: contained, version })] : steps;
}
