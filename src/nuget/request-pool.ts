import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';

const NARROWEST = 4;
const NARROWING_FACTOR = 0.7;
/** The requests in flight tend to fail together, and that is one sign, not many. */
const NARROWING_INTERVAL_MS = 1000;
const HELD_CHECK_MS = 200;
const SUCCESSES_PER_WIDENING = 10;
/** One throttled request waits by itself. This many in a row mean that the whole client should. */
const THROTTLES_BEFORE_HOLD = 5;

/** Admits requests in order, a bounded number at once. It narrows when the source pushes back, and widens again. */
export class RequestPool {
  private readonly limit: LimitFunction;
  private narrowedAt = -Infinity;
  private successes = 0;
  private throttlesInRow = 0;
  private heldUntil = 0;
  paused = false;

  constructor(readonly widest: number) {
    this.limit = pLimit(widest);
  }

  get width(): number {
    return this.limit.concurrency;
  }

  /** Requests under way or waiting for a place. */
  get load(): number {
    return this.limit.activeCount + this.limit.pendingCount;
  }

  run<T>(request: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.limit(async () => {
      while (this.isHeld) await sleep(HELD_CHECK_MS, undefined, { signal });
      signal?.throwIfAborted();
      return request();
    });
  }

  /** Makes a request for each item. A place goes from item to item, which costs far less than queueing each. */
  async runEach<Item>(items: Item[], request: (item: Item) => Promise<void>, signal?: AbortSignal): Promise<void> {
    let next = 0;
    const keepPlace = async (): Promise<void> => {
      while (next < items.length) {
        await request(items[next++] as Item);
        if (this.isHeld || signal?.aborted || this.limit.activeCount > this.width) return;
      }
    };
    const lane = async (): Promise<void> => {
      while (next < items.length) await this.run(keepPlace, signal);
    };
    await Promise.all(items.slice(0, this.widest).map(lane));
  }

  private get isHeld(): boolean {
    return this.paused || this.heldUntil > Date.now();
  }

  reportSuccess(): void {
    this.throttlesInRow = 0;
    if (this.width < this.widest && ++this.successes % SUCCESSES_PER_WIDENING === 0) this.limit.concurrency++;
  }

  reportPushback(retryAfterMs?: number): void {
    const now = Date.now();
    if (retryAfterMs !== undefined && ++this.throttlesInRow >= THROTTLES_BEFORE_HOLD)
      this.heldUntil = now + retryAfterMs;
    if (now - this.narrowedAt < NARROWING_INTERVAL_MS) return;
    this.narrowedAt = now;
    this.limit.concurrency = Math.min(this.widest, Math.max(NARROWEST, Math.floor(this.width * NARROWING_FACTOR)));
  }
}
