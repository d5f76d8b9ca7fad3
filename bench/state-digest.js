import { hash } from 'node:crypto';

/** Sums up a set of versions in any order and in constant memory, to compare the database with the feed. */
export class StateDigest {
  #versions = 0;
  #sum = 0n;

  add({ id, version, deleted, listed, deprecation }) {
    const state = deleted ? 'deleted' : [Boolean(listed), Boolean(deprecation)];
    this.#versions++;
    this.#sum += hash('sha1', `${id} ${version} ${state}`, 'buffer').readBigUInt64BE();
  }

  summary() {
    return { versions: this.#versions, sum: String(this.#sum) };
  }
}
