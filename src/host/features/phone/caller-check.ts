import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { getProcessAncestors, loadProcessTable, type ProcessTable } from '../../../platform/process-ancestry.ts'

const messages = getMessages('phone', 'callerCheck')

/**
 * Only a `claude` started by Bori has both a permission prompt tool and Bori's MCP tools, regardless of `BORI_HOME`.
 */
const isOwnClaude = (command: string): boolean =>
  command.includes('--permission-prompt-tool') && command.includes('mcp__bori__')

/**
 * Returns `own` if `pid` descends from `hostPid` or from a `claude` started by Bori, `user` for any other
 * `bori unsubscribe` process, and otherwise `unknown`.
 */
export function classifyCaller(
  pid: number,
  hostPid: number | undefined,
  table: ProcessTable,
): 'own' | 'user' | 'unknown' {
  const ancestors = getProcessAncestors(pid, table)
  if (ancestors.some((info) => info.parentPid === hostPid || (info.pid !== pid && isOwnClaude(info.command))))
    return 'own'
  return ancestors[0]?.command.includes('unsubscribe') ? 'user' : 'unknown'
}

/**
 * Throws a UserError unless the user started `pid`. `BORI_OWN` can be unset, so the process's ancestors are checked
 * too.
 */
export async function assertUserStartedCommand(pid: number, hostPid: number | undefined): Promise<void> {
  const hasOwnClaudeVariable = pid === process.pid && process.env.BORI_OWN
  const caller = hasOwnClaudeVariable ? 'own' : classifyCaller(pid, hostPid, await loadProcessTable())
  if (caller === 'own') throw new UserError(messages.startedByOwnClaude(), 'own_claude')
  if (caller === 'unknown') throw new UserError(messages.unknownCaller({ pid: String(pid) }), 'unknown_caller')
}
