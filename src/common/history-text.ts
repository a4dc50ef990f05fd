/** The number of messages in one excerpt sent to the history page. */
export const EXCERPT_MESSAGE_COUNT = 60

/** A UUIDv7, or an id with a type prefix. Both start with a time, so neighbours share their first 8 characters. */
const TIME_ORDERED_ID = /^(?:\w{8}-\w{4}-7|[a-z]+_)/

export const toShortId = (id: string): string => id.slice(0, TIME_ORDERED_ID.test(id) ? 18 : 8)
