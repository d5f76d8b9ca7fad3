import { pino, type Logger } from 'pino';
import { build as prettyStream } from 'pino-pretty';
import { printable } from './printable.js';

export type Log = Logger;
export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export const LOG_FORMATS = ['text', 'json'] as const;

interface LogOptions {
  logLevel: (typeof LOG_LEVELS)[number];
  logFormat: (typeof LOG_FORMATS)[number];
}

/** Logs to stderr. `error` is for data at risk; what will be retried is `warn`. */
export function createLog({ logLevel: level, logFormat }: LogOptions): Log {
  if (logFormat === 'json') {
    const formatters = { level: (label: string) => ({ level: label }) };
    return pino(
      { level, formatters, timestamp: pino.stdTimeFunctions.isoTime },
      pino.destination({ fd: 2, sync: true }),
    );
  }
  const onTerminal = process.stderr.isTTY === true;
  const stream = prettyStream({
    colorize: onTerminal,
    singleLine: true,
    translateTime: 'SYS:HH:MM:ss',
    messageFormat: (entry, key) => printable(String(entry[key])),
    // A progress bar may hold the line, so it is cleared first.
    customPrettifiers: { time: (time) => `${onTerminal ? '\r\x1b[K' : ''}${time as string}` },
    destination: 2,
    sync: true,
  });
  return pino({ level, base: null }, stream);
}
