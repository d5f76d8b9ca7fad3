import { Buffer } from 'node:buffer';
import { connectTemporal } from '../dist/temporal/connect.js';

/** The longest history and the largest payload among all the workflows that have run. */
export async function measureHistories(address) {
  const { client } = await connectTemporal({ address, namespace: 'default', embedded: true });
  const figures = { workflows: 0, mostEvents: 0, largestPayloadBytes: 0 };
  for await (const { workflowId, runId } of client.workflow.list()) {
    const { events } = await client.workflow.getHandle(workflowId, runId).fetchHistory();
    figures.workflows++;
    figures.mostEvents = Math.max(figures.mostEvents, events.length);
    figures.largestPayloadBytes = Math.max(figures.largestPayloadBytes, largestBuffer(events));
  }
  await client.connection.close();
  return figures;
}

function largestBuffer(value) {
  if (Buffer.isBuffer(value)) return value.length;
  if (value === null || typeof value !== 'object') return 0;
  return Object.values(value).reduce((largest, part) => Math.max(largest, largestBuffer(part)), 0);
}
