#!/usr/bin/env -S node --max-semi-space-size=64
// With that flag more of a leaf's objects die young, which saves a worker 8% of its CPU time.
import { CommanderError } from 'commander';
import { codeOf, ExplainedError, InputError, isAbort, messageOf } from '../support/errors.js';
import { EXIT } from './exit-codes.js';
import { oneLine } from './one-line.js';
import { buildProgram } from './program.js';

// A reader such as `head` may leave before the output ends. The verdict stands, so commands set it before they print.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : report(error)));

try {
  await (await buildProgram(process.argv.slice(2))).parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
// A connection to a silent server must not keep a finished command alive, once its output is out.
setInterval(() => process.stdout.writableLength === 0 && process.exit(), 1000).unref();

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  if (isAbort(error)) {
    process.stderr.write('Interrupted. What was done is kept; run it again to go on.\n');
    return EXIT.failed;
  }
  // An error with a code comes from the system or a server. Any other is a bug, and its stack is worth having.
  const isBug = error instanceof Error && !(error instanceof ExplainedError) && !('code' in error) && !error.cause;
  process.stderr.write(`error: ${isBug ? error.stack : oneLine(messageOf(error))}\n`);
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}
