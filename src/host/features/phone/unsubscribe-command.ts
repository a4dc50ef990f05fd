import { resolve } from 'node:path'
import { getErrorCode, getErrorMessage, UserError } from '../../../common/errors.ts'
import { lineDescriptions, speakerLabels } from '../../../common/line-labels.ts'
import { getMessages } from '../../../common/localization.ts'
import { formatPhoneNumber, isOptOut, outcomeLabels } from '../../../common/phone-format.ts'
import {
  type OwnNumber,
  PLACEHOLDER_OWN_NUMBER,
  parseOwnNumber,
  validateTargetSelector,
} from '../../../phone/numbers.ts'
import { readFlow } from '../../../phone/practice/flow.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { DialableLineId, LineId } from '../../../protocol/line-ids.ts'
import type { CallRecord, CallTranscript, phoneService, TargetSelector } from '../../../protocol/phone.ts'
import type { ToollessClaudeClient } from '../../../session/chat/toolless-claude.ts'
import { getDefaultSpeechLanguage } from '../../../voice/default-language.ts'
import { hasTerminal, isYes, printJson, printLine, printStderr, promptUser } from '../../cli/output.ts'
import { withHost } from '../../cli/with-host.ts'
import { readAddress } from '../../core/server/address.ts'
import { readSettings } from '../../core/settings/settings-file.ts'
import { assertUserStartedCommand } from './caller-check.ts'
import { serializeCallResult } from './serializers.ts'
import { offerSpeechModels } from './speech-prompt.ts'

const messages = getMessages('phone', 'unsubscribeCommand')
const assistanceMessages = getMessages('android', 'assistance')

export interface UnsubscribeOptions {
  code?: string
  myNumber?: string
  line?: DialableLineId
  yes?: boolean
  flow?: string
  text?: boolean
  json?: boolean
}

type CallSummary = Pick<CallRecord, 'outcome' | 'keys' | 'transcript' | 'detail'>

function printTranscriptEntry(entry: CallTranscript[number]): void {
  const seconds = `${(entry.at / 1000).toFixed(1)}s`.padStart(7)
  if (entry.kind === 'keys') printStderr(`${seconds}  → ${entry.keys} (${entry.why})`)
  else printStderr(`${seconds}  ${entry.kind === 'heard' ? '' : `${speakerLabels[entry.kind]()}: `}${entry.text}`)
}

async function askOwnNumber({ line, flow }: UnsubscribeOptions): Promise<OwnNumber> {
  if (line === 'practice' && !flow) return parseOwnNumber(PLACEHOLDER_OWN_NUMBER)
  const input = hasTerminal() ? await promptUser(messages.askNumber()) : undefined
  if (!input) throw new UserError(messages.needNumber(), 'usage')
  return parseOwnNumber(input)
}

async function requireConsent(
  { number }: TargetSelector,
  ownNumber: OwnNumber,
  line: LineId,
  yes = false,
): Promise<void> {
  const values = {
    number: formatPhoneNumber(number),
    ownNumber: formatPhoneNumber(ownNumber.international),
    line: lineDescriptions[line](),
  }
  if (!yes && !hasTerminal()) throw new UserError(messages.needConsent(), 'usage')
  if (!yes && !isYes(await promptUser(messages.confirmCall(values)))) throw new UserError(messages.declined())
  printStderr(messages.calling(values))
}

/**
 * Runs a text practice call without a host or a ledger record. The clock is simulated, so Claude is started lazily,
 * at the first prompt outside the allow-list.
 */
async function runTextPractice(
  paths: Paths,
  { code }: TargetSelector,
  ownNumber: OwnNumber,
  file: string | undefined,
): Promise<CallSummary> {
  const { startTextCall } = await import('../../../phone/practice/text-call.ts')
  const { createDefaultFlow } = await import('../../../phone/practice/built-in.ts')
  const flow = file ? await readFlow(file) : createDefaultFlow(ownNumber.digits, getDefaultSpeechLanguage())
  await using resources = new AsyncDisposableStack()
  let claude: ToollessClaudeClient | undefined
  const askClaude = async (prompt: string): Promise<string> => {
    const { openToollessClaude } = await import('../../../session/chat/toolless-claude.ts')
    const { LABELLER_SYSTEM_PROMPT } = await import('../../../phone/agent/labeller.ts')
    claude ??= resources.use(openToollessClaude(paths, LABELLER_SYSTEM_PROMPT))
    return claude.ask(prompt)
  }
  return await startTextCall({ flow, myNumber: ownNumber.digits, code, askClaude, onEntry: printTranscriptEntry })
    .result
}

async function printQrCode({ number, code }: TargetSelector): Promise<void> {
  const { renderUnicodeCompact } = await import('uqr')
  const qrRows = renderUnicodeCompact(`tel:${number}`, { border: 2 }).split('\n')
  // Cameras require dark modules on a light background, regardless of the terminal's colours.
  process.stderr.write(`${qrRows.map((row) => (process.stderr.isTTY ? `\x1b[97;40m${row}\x1b[0m` : row)).join('\n')}\n`)
  printStderr(messages.scanQrCode({ number: formatPhoneNumber(number) }))
  if (code) printStderr(messages.code({ code }))
}

export async function runUnsubscribeCommand(paths: Paths, number: string, options: UnsubscribeOptions): Promise<void> {
  const isPractice = options.line === 'practice'
  if ((options.flow || options.text) && !isPractice) throw new UserError(messages.practiceOnly(), 'usage')
  await assertUserStartedCommand(process.pid, readAddress(paths)?.pid)
  const ownNumberInput = options.myNumber ?? (readSettings(paths).phone.myNumber || undefined)
  const configuredNumber = ownNumberInput === undefined ? undefined : parseOwnNumber(ownNumberInput)
  const target = validateTargetSelector(
    { number, code: options.code },
    configuredNumber ?? parseOwnNumber(PLACEHOLDER_OWN_NUMBER),
  )
  const flow = options.flow && resolve(options.flow)
  const flowLanguage = flow ? (await readFlow(flow)).language : getDefaultSpeechLanguage()

  const confirmCall = async (line: LineId): Promise<OwnNumber> => {
    const ownNumber = configuredNumber ?? (await askOwnNumber(options))
    await requireConsent(validateTargetSelector(target, ownNumber), ownNumber, line, options.yes)
    return ownNumber
  }
  const printResult = ({ outcome, keys, transcript, detail }: CallSummary): void => {
    if (options.json) printJson(serializeCallResult({ outcome, keys, transcript }))
    ;(options.json ? printStderr : printLine)(`${outcomeLabels[outcome]()}: ${detail}`)
    if (isPractice) printStderr(messages.practice())
    process.exitCode = isOptOut(outcome) ? 0 : 1
  }
  if (options.text) return printResult(await runTextPractice(paths, target, await confirmCall('practice'), flow))

  await withHost(paths, async (host) => {
    const phone = host.getService<typeof phoneService>('phone')
    const { pid } = process
    const line = options.line ?? (await phone.call('getDefaultLine'))
    const createManualResult = (detail: string): CallSummary => ({
      outcome: 'needs-you',
      keys: '',
      transcript: [],
      detail,
    })
    let result = createManualResult(messages.noLine())
    let manualLine: LineId = 'qr'
    let myNumber = configuredNumber?.international
    if (line !== 'qr') {
      phone.on('assistanceStarted', ({ reason }) => {
        manualLine = line
        printStderr(assistanceMessages.terminal({ reason }))
        if (target.code) printStderr(messages.code({ code: target.code }))
      })
      phone.on('transcriptEntry', printTranscriptEntry)
      const placeCall = async (): Promise<CallSummary> => {
        await offerSpeechModels(host, line, { flowLanguage, canPrompt: !options.yes })
        myNumber = (await confirmCall(line)).international
        return phone.call('placeCall', { pid, target, myNumber, line, flow })
      }
      result = await placeCall().catch((error) => {
        // On a Mac the default line is `mac`, even if its setup is incomplete.
        if (options.line || getErrorCode(error) !== 'line_not_ready') throw error
        manualLine = 'qr'
        return createManualResult(getErrorMessage(error))
      })
    }
    printResult(result)
    if (result.outcome !== 'needs-you' || isPractice) return
    if (manualLine === 'qr') await printQrCode(target)
    if (!hasTerminal() || !isYes(await promptUser(messages.askDone()))) return
    await phone.call('recordManualCall', { pid, target, myNumber, line: manualLine })
    printStderr(messages.recorded())
    process.exitCode = 0
  })
}
