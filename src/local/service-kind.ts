import type { Child } from './child.js';
import type { ServiceName } from './home.js';
import type { Endpoints } from './protocol.js';

export interface Launch {
  home: string;
  program: string;
  ports: number[];
  signal: AbortSignal;
}

export interface Started {
  child: Child;
  endpoints: Partial<Endpoints>;
}

/** What differs between MySQL and Temporal. */
export interface ServiceKind {
  name: ServiceName;
  title: string;
  usualPorts: number[];
  /** An option whose value is a path in the service's folder, by which its process is recognised. */
  homeOption: string;
  /** How long a clean stop may take before the process is killed. */
  stopGraceMs: number;
  /** Resolves once the service can be used. Leaves no process behind when it throws. */
  start(launch: Launch): Promise<Started>;
}
