import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { mustGet } from '../../support/collections.js';
import { remember } from '../../support/remember.js';
import type { Element } from '../msbuild/documents.js';
import type { Request } from '../resolve/graph.js';
import { reachedFrom, type Project, type Target } from '../resolve/project.js';
import { sideBySide } from '../resolve/resolve-all.js';
import { refusal, traceTarget, type Trace } from '../resolve/resolve-target.js';
import { Shelf, type Copy } from '../resolve/shelf.js';
import { editsOf, type Changes, type Edit } from './changes.js';
import { EditedFiles } from './edited-files.js';
import type { Releases } from './releases.js';
import { toRow, type Row, type Rows } from './rows.js';
import type { Workspace } from './workspace.js';

/** For each project. Most trials differ from the one before in a single change. */
const REMEMBERED = { max: 6 };

/** The projects with some changes made. */
export interface Trial {
  changes: Changes;
  projects: ReadonlyMap<string, Project>;
  rows: Rows;
}

interface Memory {
  /** By real path, the files that the project is made of, as they are on the disk. */
  files: ReadonlyMap<string, Element>;
  /** By the edits to those files. */
  evaluations: LRUCache<string, Project>;
  /** By what a restore is told of the project, and of those that it leads to. */
  rows: LRUCache<string, Row[]>;
}

/** Evaluates and resolves the projects with changes made to their files, doing again only what a change touches. */
export class Trials {
  /** How many times a project was evaluated, or a framework resolved. */
  steps = 0;
  readonly disk = new EditedFiles();
  private readonly shelf: Shelf;
  private readonly memories = new Map<string, Memory>();
  private readonly signatures = new WeakMap<Project, string>();

  constructor(
    copy: Copy,
    readonly releases: Releases,
    private readonly workspace: Workspace,
  ) {
    this.shelf = new Shelf(copy);
  }

  async run(changes: Changes): Promise<Trial> {
    const edits = editsOf(changes);
    const projects = new Map([...this.workspace.projects.keys()].map((file) => [file, this.evaluate(file, edits)]));
    const wanted = [...projects.values()].map((project) => {
      const signature = reachedFrom([project], projects)
        .map((each) => this.signatureOf(each))
        .join();
      const memory = this.memoryOf(project.file).rows;
      return { project, signature, memory, known: memory.get(signature) };
    });
    const unknown = wanted.flatMap(({ project, known }) =>
      known ? [] : project.targets.map((target) => ({ project, target })),
    );
    const fresh = await this.resolve(unknown, projects);
    const rows = wanted.flatMap(({ project, signature, memory, known }) => {
      const own = known ?? fresh.filter((row) => row.project === project);
      memory.set(signature, own);
      return own;
    });
    return { changes, projects, rows: new Map(rows.map((row) => [row.key, row])) };
  }

  evaluate(file: string, edits: Edit[]): Project {
    const { files, evaluations } = this.memoryOf(file);
    const own = edits.filter((edit) => files.has(edit.file));
    const signature = JSON.stringify(own.map((edit) => [edit.key, edit.action === 'add' ? edit.attributes : edit.to]));
    const project = evaluations.get(signature) ?? this.read(file, own).project;
    evaluations.set(signature, project);
    return project;
  }

  filesOf(project: Project): ReadonlyMap<string, Element> {
    return this.memoryOf(project.file).files;
  }

  async resolve(
    wanted: { project: Project; target: Target }[],
    projects: ReadonlyMap<string, Project>,
  ): Promise<Row[]> {
    const { shelf, releases } = this;
    function* run(project: Project, target: Target): Generator<Request[], [Project, Target, Trace]> {
      if (project.problems.length === 0)
        return [project, target, yield* traceTarget({ project, target, projects, shelf })];
      return [project, target, { outcome: refusal(project.problems), nodes: new Map(), diagnostics: [] }];
    }
    this.steps += wanted.length;
    const traced = await sideBySide(
      shelf,
      wanted.map(({ project, target }) => run(project, target)),
    );
    await releases.read(
      traced.flatMap(([{ isOurs }, , { outcome }]) => outcome.packages.filter(({ id }) => !isOurs?.(id))),
    );
    return traced.map((each) => toRow(...each, releases));
  }

  private read(file: string, edits: Edit[]): ReturnType<EditedFiles['evaluate']> {
    this.steps++;
    const { projects, reread } = this.workspace;
    return this.disk.evaluate(edits, () => ({ ...mustGet(projects, file), ...reread(file, this.disk) }));
  }

  private memoryOf(file: string): Memory {
    let memory = this.memories.get(file);
    if (memory) return memory;
    const { project, files } = this.read(file, []);
    memory = { files, evaluations: new LRUCache(REMEMBERED), rows: new LRUCache(REMEMBERED) };
    memory.evaluations.set('[]', project);
    this.memories.set(file, memory);
    return memory;
  }

  /** The same for two evaluations that would restore alike, as when a central version is raised that the project does not use. */
  private signatureOf(project: Project): string {
    return remember(this.signatures, project, () => {
      const { file, version, problems, targets } = project;
      const declared = targets.map(({ alias, references, pins, projectReferences }) => [
        alias,
        references,
        pins,
        projectReferences,
      ]);
      return createHash('sha256')
        .update(JSON.stringify([file, version, problems, declared]))
        .digest('base64');
    });
  }
}
