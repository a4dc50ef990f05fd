// The engine process's heartbeat thread. See heartbeat.ts.
import { writeSync } from 'node:fs'
import { HEARTBEAT_DESCRIPTOR, HEARTBEAT_INTERVAL_MS } from './heartbeat.ts'

/** Above the rounding error between the two CPU counters. */
const MIN_PROGRESS_MS = 5

const toMilliseconds = ({ user, system }: NodeJS.CpuUsage): number => (user + system) / 1000

let reportedMs = 0
setInterval(() => {
  const cpuMs = toMilliseconds(process.cpuUsage()) - toMilliseconds(process.threadCpuUsage())
  if (cpuMs < reportedMs + MIN_PROGRESS_MS) return
  reportedMs = cpuMs
  writeSync(HEARTBEAT_DESCRIPTOR, `${cpuMs}\n`)
}, HEARTBEAT_INTERVAL_MS)
