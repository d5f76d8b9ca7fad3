import { defaultPayloadConverter, type Payload, type PayloadConverter } from '@temporalio/common';

/**
 * The default converter, except that a payload it cannot decode arrives as text that says so. Otherwise one such signal
 * would fail every workflow task of `nuget-resync` from then on.
 */
export const payloadConverter: PayloadConverter = {
  toPayload: (value) => defaultPayloadConverter.toPayload(value),
  fromPayload<T>(payload: Payload): T {
    try {
      return defaultPayloadConverter.fromPayload(payload);
    } catch (error) {
      return `undecodable payload: ${String(error)}` as T;
    }
  },
};
