import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import * as fc from 'fast-check'
import { ConversationLog } from '../src/session/chat/conversation-log.ts'
import { runBori } from '../tests/kit/bori.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { startDisplay } from '../tests/kit/display.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../tests/kit/processes.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { type BenchmarkRow, measureMs } from './report.ts'

const ROUND_COUNT = process.argv.includes('--full') ? 15 : 3
const NW_MAIN_PATTERN = /^\S*\/nw (?!.*--type=)/

/** The process to kill and the expected recovery. */
const FAULTS = [
  { label: '`claude` killed', commandPattern: /^\S*claude\S* -p/, signal: 'SIGKILL', expectedRecovery: 'answers' },
  { label: 'the host killed', commandPattern: /host\.js/, signal: 'SIGKILL', expectedRecovery: 'returns' },
  { label: 'the pages killed', commandPattern: /--type=renderer/, signal: 'SIGKILL', expectedRecovery: 'returns' },
  { label: 'NW.js crashes', commandPattern: NW_MAIN_PATTERN, signal: 'SIGSEGV', expectedRecovery: 'returns' },
  { label: 'NW.js killed', commandPattern: NW_MAIN_PATTERN, signal: 'SIGKILL', expectedRecovery: 'ends' },
  { label: '`bori start` killed', commandPattern: /bori\.js start/, signal: 'SIGKILL', expectedRecovery: 'ends' },
] as const

const RECOVERY_LABELS = {
  answers: 'the next reply',
  returns: 'the pet back and the next reply',
  ends: 'no process left',
}

/**
 * Kills each process at seeded delays during a reply and a permission request. Throws if a message is lost, a command
 * runs without permission or a process remains.
 */
export default async function (): Promise<BenchmarkRow[]> {
  const sandbox = await createSandbox(({ text }) =>
    text.endsWith('?')
      ? 'yes'
      : text.endsWith('slowly')
        ? { text: 'a slow reply in several words', wordDelayMs: 60 }
        : undefined,
  )
  try {
    const display = await startDisplay(sandbox)
    const displayPids = listSandboxProcesses(sandbox).map(({ pid }) => pid)
    const waitForAllExits = () =>
      waitUntil('every process to end', () =>
        listSandboxProcesses(sandbox).every(({ pid }) => displayPids.includes(pid)),
      )
    const delays = await fc.sample(fc.noBias(fc.nat(900)), { seed: 8, numRuns: ROUND_COUNT * FAULTS.length })
    const samples = FAULTS.map((): number[] => [])
    const acceptedMessages: string[] = []
    for (const [round, delay] of delays.entries()) {
      const { commandPattern, signal, expectedRecovery } = FAULTS[round % FAULTS.length]!
      const desktop = await startDesktop(sandbox, { display })
      const panel = await desktop.openPanel()
      const warmProcess = await waitUntil('a warm claude', () => listClaudeProcesses(sandbox)[0])
      for (const text of [`${round} slowly`, `run: touch never-${round}`]) {
        await panel.getByRole('textbox', { name: 'Message' }).fill(text)
        await panel.keyboard.press('Enter')
        await panel.getByText(text, { exact: true }).waitFor()
        acceptedMessages.push(text)
      }
      await sleep(delay)
      process.kill(listSandboxProcesses(sandbox).find(({ command }) => commandPattern.test(command))!.pid, signal)
      const recoveryMs = await measureMs(async () => {
        if (expectedRecovery === 'ends') return waitForAllExits()
        if (expectedRecovery === 'returns') {
          await waitUntil('a new host', () => listClaudeProcesses(sandbox).some(({ pid }) => pid !== warmProcess.pid))
          assert.match(await display.run('xwininfo', '-name', 'Bori pet'), /IsViewable/)
        } else {
          // The queued message raises its permission request on the new process.
          await waitUntil('the turns to end', async () => {
            const stop = panel.getByRole('button', { name: 'Stop', exact: true })
            await stop.click({ timeout: 50 }).catch(() => {})
            return stop.isHidden()
          })
        }
        const { code, stderr } = await runBori(sandbox, ['ask', 'still there?'])
        assert.equal(code, 0, stderr)
      })
      samples[round % FAULTS.length]!.push(recoveryMs)
      await runBori(sandbox, ['quit'])
      await waitForAllExits()

      const { id } = JSON.parse(readFileSync(join(sandbox.paths.home, 'chat.json'), 'utf8'))
      const storedMessages = [...new ConversationLog(sandbox.paths.home, id).read().values()].map(
        (item: any) => item.text,
      )
      assert.deepEqual(
        acceptedMessages.filter((text) => !storedMessages.includes(text)),
        [],
        'messages were lost',
      )
      assert(!existsSync(join(sandbox.paths.home, 'brain', `never-${round}`)), 'a command ran without permission')
    }
    return FAULTS.map(({ label, expectedRecovery }, index) => ({
      label: `${label} → ${RECOVERY_LABELS[expectedRecovery]}`,
      unit: 'ms',
      samples: samples[index]!,
    }))
  } finally {
    await sandbox.close()
  }
}
