/** What a restore needs to know of a project, once its files have been evaluated. */
export interface Project {
  /** Absolute. */
  file: string;
  /** A referenced project displaces the package of this id. */
  packageId: string;
  version: string;
  /** Empty when not even the frameworks could be told. */
  targets: Target[];
  /** What decides a package and could not be read or evaluated. With any, there is no answer for the project. */
  problems: Problem[];
  /** The other feed that a nuget.config maps an id to, or null. */
  otherFeedOf: (id: string) => string | null;
  /** The ids that a policy calls private. Neither the copy nor the source is asked about them. */
  isOurs?: (id: string) => boolean;
  /** What its lock file says that such a package depends on. */
  lockedNeedsOf?: (id: string, target: Target) => Pick<Reference, 'id' | 'range'>[];
  /** The URLs in `NuGetAuditSuppress`. NuGet joins those of all the frameworks. */
  suppressedAdvisories?: string[];
}

export interface Target {
  /** As the project spells it. */
  alias: string;
  /** The framework that the alias stands for. */
  framework: string;
  /** In declared order, which can decide the result. */
  references: Reference[];
  projectReferences: ProjectReference[];
  /** `PackageDownload` items, which are restored without their dependencies. */
  downloads?: Pick<Reference, 'id' | 'range' | 'place'>[];
  /** The central versions, when they pin transitive packages. */
  pins: Reference[];
  /** Set when versions are managed centrally. */
  central?: CentralVersions;
  /** By folded id, the highest version that the framework supplies. Empty without pruning. */
  pruned: ReadonlyMap<string, string>;
  /** True for packages.config, which lists every package at its exact version, so that nothing is resolved. */
  isFlat: boolean;
  /** Whether a restore stops at a warning with this code, as it does by default for NU1605. A reference can silence those about its `id`. */
  isError: (code: string, id?: string) => boolean;
}

export interface CentralVersions {
  /** Absolute. Where a new `PackageVersion` goes. */
  file: string;
  isPinning: boolean;
  /** Also for a package that the project does not use. */
  versionOf: (id: string) => Reference | undefined;
}

export interface Reference {
  id: string;
  range: string;
  /** `PrivateAssets="all"` */
  isPrivate: boolean;
  /** Where its version is written. Null for one that the SDK adds. */
  place: { file: string; line: number } | null;
  /** Where the reference itself is, when its version is central. */
  referencedAt?: { file: string; line: number };
}

export interface ProjectReference {
  /** Absolute. */
  file: string;
  isPrivate: boolean;
}

export interface Problem {
  /** NuGet's or MSBuild's, where they have one. */
  code: string | null;
  message: string;
}

/** The roots, and then the projects that they reference at any depth. */
export function reachedFrom(roots: Project[], projects: ReadonlyMap<string, Project>): Project[] {
  const reached = new Map(roots.map((project) => [project.file, project]));
  for (const { targets } of reached.values()) {
    for (const { file } of targets.flatMap(({ projectReferences }) => projectReferences)) {
      const project = projects.get(file);
      if (project) reached.set(file, project);
    }
  }
  return [...reached.values()];
}
