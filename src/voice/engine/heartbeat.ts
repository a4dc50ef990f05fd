// Liveness detection for the engine process. Inference blocks its main thread for an unbounded time, so a worker thread
// reports CPU time: it increases in a slow process and stays constant in a stopped or deadlocked one.

export const HEARTBEAT_INTERVAL_MS = 500
/** Each heartbeat is a line on this descriptor with the milliseconds of CPU time used so far. */
export const HEARTBEAT_DESCRIPTOR = 4
