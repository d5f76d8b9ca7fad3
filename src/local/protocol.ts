import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { ServiceName } from './home.js';

/** The path of each service's program. */
export type Programs = Partial<Record<ServiceName, string>>;

export interface Endpoints {
  /** mysql://user:password@127.0.0.1:port/nuget. The database exists, and the user may create others. */
  databaseUrl: string | null;
  /** 127.0.0.1:port. The namespace `default` is ready. */
  temporalAddress: string | null;
  temporalUiUrl: string | null;
}

export interface RunningServices {
  supervisorPid: number;
  mysqlPid: number | null;
  temporalPid: number | null;
  temporalUiUrl: string | null;
}

/** From a command to the supervisor. After `acquire`, the open connection is the lease. */
export type Request = { type: 'status' } | { type: 'acquire'; programs: Programs } | { type: 'release' };

export type Reply =
  /** Release 1.0 gives no version. */
  | { type: 'status'; running: RunningServices; programs: Programs; version?: string }
  | { type: 'granted'; endpoints: Endpoints }
  | { type: 'refused'; reason: string }
  | { type: 'warning'; message: string }
  /** The supervisor is stopping on purpose, so its leases must not start another. With `endsCommands`, they should fail. */
  | { type: 'revoked'; reason: string; endsCommands?: boolean };

export function send(socket: Socket, message: Request | Reply): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** A message is a line of JSON. Only the home's owner can reach the socket, so its shape is taken on trust. */
export function onMessage<Message extends Request | Reply>(socket: Socket, handle: (message: Message) => void): void {
  const lines = createInterface({ input: socket });
  // A reset means that the other side has gone, and both sides act on the 'close' that follows.
  lines.on('error', () => socket.destroy());
  socket.on('error', () => socket.destroy());
  lines.on('line', (line) => {
    try {
      handle(JSON.parse(line) as Message);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      socket.destroy();
    }
  });
}
