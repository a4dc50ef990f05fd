import { getErrorMessage } from '../../../common/errors.ts'
import type { Paths } from '../../../platform/paths.ts'
import { SessionMonitor } from '../../../session/monitor/monitor.ts'
import { printStderr } from '../../cli/output.ts'

/** Returns a monitor for a command that runs without a host. It logs to stderr. */
export function createCommandMonitor(paths: Paths): SessionMonitor {
  return new SessionMonitor({
    paths,
    log: (message, fields) => printStderr(`${message}: ${getErrorMessage(fields?.error)}`),
  })
}
