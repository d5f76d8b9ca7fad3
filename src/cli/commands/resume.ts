import type { Command } from 'commander';
import { definePauseSwitch } from '../pause-switch.js';

export function define(command: Command): void {
  definePauseSwitch(command, false, 'Resumed.');
}
