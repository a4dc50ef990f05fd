import { resolve } from 'node:path'
import type { ServiceClient } from '../../common/client.ts'
import { getMessages } from '../../common/localization.ts'
import type { Paths } from '../../platform/paths.ts'
import { isRunning } from '../../platform/processes.ts'
import {
  SELF_TEST_CHECK_NAMES,
  type SelfTestCheckName,
  type SelfTestDisplay,
  type SelfTestOutcome,
  type selfTestService,
} from '../../protocol/self-test.ts'
import { hasTerminal, printJson, printLine, printStderr, promptUser } from '../cli/output.ts'
import { readAddress } from '../core/server/address.ts'
import { readSettings } from '../core/settings/settings-file.ts'
import { writeReport } from '../features/doctor/report.ts'
import { installSignalHandlers } from '../launch/signals.ts'
import { createErrorOutcome, skipCheck } from './outcome.ts'
import { type SelfTestResult, serializeResult } from './serialize.ts'
import { startTemporaryBori } from './temporary-bori.ts'

const messages = getMessages('selfTest', 'command')
const passDescriptions = getMessages('selfTest', 'passed')
const causeDescriptions = getMessages('selfTest', 'causes')

const DEFAULT_REPORT_FILE = 'bori-self-test.json'
const STATUS_MARKS = { passed: '✓', failed: '✗', skipped: '–' }
const NAME_WIDTH = Math.max(...SELF_TEST_CHECK_NAMES.map((name) => name.length))

type SelfTestClient = ServiceClient<typeof selfTestService>

function formatResult({ name, status, cause, detail }: SelfTestResult): string {
  const description = cause ? causeDescriptions[cause]() : passDescriptions[name]()
  return `${STATUS_MARKS[status]} ${name.padEnd(NAME_WIDTH)}  ${description} ${detail ?? ''}`.trimEnd()
}

/** Shows each of the host's questions on the terminal, until it is answered or withdrawn. */
function relayQuestions(client: SelfTestClient): Disposable {
  let current: { id: number; controller: AbortController } | undefined
  let lastPrompt: Promise<unknown> = Promise.resolve()
  return client.watch(({ question }) => {
    if (question?.id === current?.id) return
    current?.controller.abort()
    current = undefined
    if (!question) return
    const controller = new AbortController()
    current = { id: question.id, controller }
    lastPrompt = lastPrompt
      .then(() => promptUser(`\n${question.text}`, controller.signal))
      .then((text = '') => client.call('answer', { id: question.id, text }))
      .catch(() => {})
  })
}

/** Returns the user's hotkeys, or undefined if their pet is running and holds them. */
function listFreeHotkeys(paths: Paths): string[] | undefined {
  const address = readAddress(paths)
  if (address && !address.isTemporary && isRunning(address)) return undefined
  return Object.values(readSettings(paths).hotkeys).filter(Boolean)
}

/** Runs `bori doctor --self-test`. Exits 1 if a check fails; a skipped check is neither a pass nor a failure. */
export async function runSelfTest(paths: Paths, options: { json?: boolean; report?: string }): Promise<void> {
  const isAttended = hasTerminal()
  printStderr(isAttended ? messages.attended() : messages.unattended())
  await using resources = new AsyncDisposableStack()
  const interrupted = Promise.withResolvers<undefined>()
  installSignalHandlers(() => interrupted.resolve(undefined))
  let client: SelfTestClient | undefined
  let display: SelfTestDisplay | undefined

  async function runCheck(name: SelfTestCheckName): Promise<SelfTestOutcome> {
    if (name === 'window') {
      client = (await startTemporaryBori(paths, resources)).getService<typeof selfTestService>('selfTest')
      resources.use(relayQuestions(client))
      display = await client.call('getDisplay')
    }
    return client?.call('runCheck', { name, isAttended, hotkeys: listFreeHotkeys(paths) }) ?? skipCheck('noHost')
  }

  const results: SelfTestResult[] = []
  for (const name of SELF_TEST_CHECK_NAMES) {
    const startedAt = performance.now()
    const outcome = await Promise.race([runCheck(name).catch(createErrorOutcome), interrupted.promise])
    if (!outcome) {
      process.exitCode = 1
      return printStderr(`\n${messages.interrupted()}`)
    }
    // Every other check needs the windows.
    if (name === 'window' && outcome.status === 'failed') client = undefined
    const result = { ...outcome, name, durationMs: Math.round(performance.now() - startedAt) }
    results.push(result)
    ;(options.json ? printStderr : printLine)(formatResult(result))
  }

  const checks = results.map(serializeResult)
  const countResults = (status: SelfTestOutcome['status']): number =>
    results.filter((result) => result.status === status).length
  if (countResults('failed') > 0) process.exitCode = 1
  if (options.json) printJson(checks)
  const path = resolve(options.report ?? DEFAULT_REPORT_FILE)
  writeReport(path, { isAttended, display, checks })
  const counts = { passed: countResults('passed'), failed: countResults('failed'), skipped: countResults('skipped') }
  printStderr(`\n${messages.summary({ ...counts, path })}`)
}
