// CPU time and resident memory of running processes, read from Linux's /proc.
import { readFileSync } from 'node:fs';
import { clearInterval, setInterval } from 'node:timers';

const TICKS_PER_SECOND = 100;
const BYTES_PER_PAGE = 4096;
const SAMPLE_MS = 250;

function readUsage(pid) {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ').map(Number);
    return { cpuSeconds: (fields[11] + fields[12]) / TICKS_PER_SECOND, megabytes: (fields[21] * BYTES_PER_PAGE) / 1e6 };
  } catch (error) {
    if (['ENOENT', 'ESRCH'].includes(error.code)) return null;
    throw error;
  }
}

/** Samples a process until the function returned is called. `fromStart` counts the CPU time it has used already. */
export function watchUsage(pid, { fromStart = true } = {}) {
  const before = fromStart ? 0 : (readUsage(pid)?.cpuSeconds ?? 0);
  const samples = [];
  const sample = () => {
    const usage = readUsage(pid);
    if (usage?.megabytes > 0) samples.push(usage);
  };
  const timer = setInterval(sample, SAMPLE_MS).unref();
  return () => {
    clearInterval(timer);
    sample();
    const peakOf = (some) => Math.round(some.reduce((peak, { megabytes }) => Math.max(peak, megabytes), 0));
    const quarter = (n) => samples.slice((n * samples.length) / 4, ((n + 1) * samples.length) / 4);
    return {
      cpuSeconds: Number(((samples.at(-1)?.cpuSeconds ?? before) - before).toFixed(1)),
      peakMegabytes: peakOf(samples),
      peakByQuarter: [0, 1, 2, 3].map((n) => peakOf(quarter(n))).join(' '),
    };
  };
}
