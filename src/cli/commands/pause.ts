import type { Command } from 'commander';
import { definePauseSwitch } from '../pause-switch.js';

export function define(command: Command): void {
  definePauseSwitch(
    command,
    true,
    'Paused. Workers start no request from a second from now until `nuget-crawler resume`.',
  );
}
