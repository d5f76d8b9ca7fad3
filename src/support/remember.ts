interface Memory<Key, Result> {
  get: (key: Key) => Result | undefined;
  set: (key: Key, result: Result) => unknown;
}

/** Computes a key's result only the first time. */
export function remember<Key, Result>(results: Memory<Key, Result>, key: Key, compute: () => Result): Result {
  let result = results.get(key);
  if (result === undefined) results.set(key, (result = compute()));
  return result;
}
