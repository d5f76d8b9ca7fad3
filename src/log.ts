import { createRequire } from 'node:module';
import { pino, type Logger } from 'pino';
import { printable } from './printable.js';

export type Log = Logger;
export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export const LOG_FORMATS = ['text', 'json'] as const;

type Prettifier = (jsonLine: string) => string;

interface LogOptions {
  logLevel: (typeof LOG_LEVELS)[number];
  logFormat: (typeof LOG_FORMATS)[number];
}

/** Logs to stderr. `error` is for data at risk; what will be retried is `warn`. */
export function createLog({ logLevel: level, logFormat }: LogOptions): Log {
  const stderr = pino.destination({ fd: 2, sync: true });
  if (logFormat === 'json') {
    const formatters = { level: (label: string) => ({ level: label }) };
    return pino({ level, formatters, timestamp: pino.stdTimeFunctions.isoTime }, stderr);
  }
  let prettify: Prettifier | undefined;
  return pino({ level, base: null }, { write: (line) => void stderr.write((prettify ??= loadPrettifier())(line)) });
}

/** Most commands log nothing, and need not wait for this to load. */
function loadPrettifier(): Prettifier {
  const { prettyFactory } = createRequire(import.meta.url)('pino-pretty') as typeof import('pino-pretty');
  const onTerminal = process.stderr.isTTY === true;
  return prettyFactory({
    colorize: onTerminal,
    singleLine: true,
    translateTime: 'SYS:HH:MM:ss',
    messageFormat: (entry, key) => printable(String(entry[key])),
    // A progress bar may hold the line, so it is cleared first.
    customPrettifiers: { time: (time) => `${onTerminal ? '\r\x1b[K' : ''}${time as string}` },
  });
}
