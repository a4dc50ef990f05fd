import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { runProgram } from '../../platform/child-process.ts'
import { getEntryPath } from '../../platform/paths.ts'
import { INPUT_GUARD_MS } from '../../protocol/permissions.ts'
import { SessionMonitor } from '../../session/monitor/monitor.ts'
import { getPtyLoadError } from '../features/terminal/load.ts'
import type { SelfTestCheck } from './context.ts'
import { createOutcome, skipCheck } from './outcome.ts'
import { CHAT_EXCHANGE, getAllowedFilePath, getProjectDirectory, HOOK_PROMPT } from './script.ts'
import { pollUntil } from './wait.ts'

const CLAUDE_TIMEOUT_MS = 60_000

/** The command sets BORI_CLAUDE to a missing file if it has found no `claude`. */
const getClaudePath = (): string | undefined => [process.env.BORI_CLAUDE ?? ''].find(existsSync)

export const checkChat: SelfTestCheck = async () => {
  if (!getClaudePath()) return skipCheck('noClaude')
  const { stdout, stderr } = await runProgram(process.execPath, [getEntryPath('cli'), 'ask', CHAT_EXCHANGE.prompt], {
    timeoutMs: CLAUDE_TIMEOUT_MS,
  })
  return createOutcome(stdout.includes(CHAT_EXCHANGE.reply) ? undefined : 'noReply', { detail: stderr.trim() })
}

/** Runs interactive `claude` with the hooks installed, and allows its request once the bubble is on screen. */
export const checkHooks: SelfTestCheck = async ({ core: { paths, log, desktop, permissions } }) => {
  const program = getClaudePath()
  if (!program) return skipCheck('noClaude')
  if (await getPtyLoadError()) return skipCheck('noPty')
  // Reopening puts the bubbles above the backdrop.
  desktop.windows.closeWindow('bubbles')
  desktop.openBubbles()
  await using monitor = new SessionMonitor({ paths, log })
  await monitor.loadAgents()
  await monitor.agents.get('claude')?.integration?.install()

  const { PtyProcess } = await import('../features/terminal/pty.ts')
  // The hooks ignore a `claude` whose BORI_OWN is 1.
  const launch = {
    program,
    args: ['--permission-mode=default', HOOK_PROMPT],
    cwd: getProjectDirectory(paths),
    env: { BORI_OWN: '' },
  }
  const pty = new PtyProcess({ ...launch, directories: [], files: [], paths }, { columns: 120, rows: 40 }, (text) =>
    pty.acknowledgeOutput(text.length),
  )
  try {
    const { inbox } = permissions
    await pollUntil(() => inbox.head || !pty.isRunning, { timeoutMs: CLAUDE_TIMEOUT_MS })
    const prompt = inbox.head
    if (!prompt) return createOutcome('noRequest')
    // The user may press Allow first.
    const isAnswered = (): boolean => inbox.head !== prompt
    const isVisible = (): boolean | Promise<boolean> =>
      isAnswered() || (desktop.display.isWayland ? desktop.areBubblesVisible : desktop.isPromptVisible())
    if (!(await pollUntil(isVisible))) return createOutcome('bubbleNotVisible')
    await sleep(2 * INPUT_GUARD_MS)
    if (!isAnswered()) inbox.answer(prompt.id, { choice: 'allow' })
    return createOutcome((await pollUntil(() => existsSync(getAllowedFilePath(paths)))) ? undefined : 'decisionLost')
  } finally {
    pty.stop()
    await pty.exited
    // The session's card would cover part of the backdrop.
    desktop.windows.closeWindow('bubbles')
  }
}
