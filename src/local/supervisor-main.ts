import { inspect } from 'node:util';
import { messageOf } from '../errors.js';
import { appendToLog } from './bounded-log.js';
import { logFile } from './home.js';
import { Supervisor } from './supervisor.js';

const home = process.argv[2];
if (!home) throw new Error('Usage: supervisor-main.js HOME');

const supervisor = new Supervisor(home);
// Standard error is a pipe to the command that started this process, which stops reading once the socket is up.
process.stderr.on('error', () => process.stderr.destroy());

try {
  if (!(await supervisor.takeCharge())) process.exit(0);
} catch (error) {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exit(1);
}

for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
  process.on(signal, () => void supervisor.shutDown(`their supervisor received ${signal}`));
}
process.on('uncaughtException', (error) => {
  appendToLog(logFile(home, 'supervisor'), inspect(error));
  void supervisor.shutDown(`their supervisor failed: ${messageOf(error)}`);
});
process.stdout.write('ready\n');
