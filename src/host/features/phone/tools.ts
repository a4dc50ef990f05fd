import { z } from 'zod'
import { resolveUserPath } from '../../../platform/paths.ts'
import { DEVICE_INBOX_IDS, targetSelectorSchema } from '../../../protocol/phone.ts'
import type { HostCore } from '../../core/core.ts'
import { sanitizeSender, serializeRedactedCalls, serializeRedactedScan } from './redaction.ts'
import type { PhoneServices } from './services.ts'

/**
 * All tools are `trusted`: `unsubscribe`, the only one that places calls, shows its own consent bubble, so a call needs
 * exactly one confirmation.
 */
export function registerPhoneTools(
  { assistant }: Pick<HostCore, 'assistant'>,
  loadServices: () => Promise<PhoneServices>,
  showAnswer: (answer: string) => void,
): void {
  assistant.tools.add({
    name: 'scan_ads',
    description:
      "Finds Korean ad texts and their 080 opt-out numbers, with no model. With no input it reads the Android phone that the user has selected in Bori, or else this Mac's Messages. Adds them to Bori's list. Gives this scan's counts and newest targets, never message text. To stop only a pasted ad, pass its targets to unsubscribe.",
    input: z.object({
      file: z
        .string()
        .min(1)
        .optional()
        .describe(
          'Absolute path of a chat.db, an Android SMS Backup & Restore XML file, or messages as CSV, TSV or text',
        ),
      text: z.string().optional().describe('An ad that the user pasted into the chat'),
      inbox: z
        .enum(DEVICE_INBOX_IDS)
        .optional()
        .describe("`adb` for a connected Android phone, `messages` for this Mac's"),
    }),
    isTrusted: true,
    async run({ file, text, inbox }) {
      const { scanService } = await loadServices()
      return serializeRedactedScan(
        await scanService.scanWithStatuses({ text, inbox, file: file && resolveUserPath(file) }),
      )
    },
  })

  assistant.tools.add({
    name: 'unsubscribe',
    description:
      'Has Bori phone toll-free opt-out lines (수신거부) to stop ad texts. Bori asks the user itself, once, in its own bubble: do not ask first, and put every number in one call. Returns when the user has answered; the calls go on in the background, and read_ledger gives the outcomes.',
    input: z.object({
      targets: z
        .array(targetSelectorSchema.omit({ key: true }))
        .min(1)
        .max(1000)
        .optional()
        .describe('Leave out to offer every unfinished sender that any scan has found'),
      practice: z.boolean().optional().describe('Only if the user asks for a demonstration: nothing is dialled'),
    }),
    isTrusted: true,
    async run({ targets, practice = false }, signal) {
      const batch = await (await loadServices()).batchController.requestCalls(targets, practice, signal)
      if (!batch) return 'The user said no. Nothing was dialled; do not ask again.'
      const { line, jobs } = batch.view
      const status =
        line === 'qr'
          ? 'No line is set up. The user is being shown QR codes to dial from their own phone.'
          : 'Calling has begun and nothing is confirmed yet. The card by the pet shows progress and the result.'
      return { status, line, numbers: jobs.map((job) => job.number) }
    },
  })

  assistant.tools.add({
    name: 'read_ledger',
    description:
      'The outcomes of opt-out calls, newest first, the progress of a running batch, and senders whose ads went on after their opt-out.',
    input: z.object({ number: z.string().optional().describe('Only calls to this number') }),
    isTrusted: true,
    async run({ number }) {
      const { batchController, store } = await loadServices()
      const [{ calls }, { scan, errors }] = [await store.ledger.readSummaries(), await store.getOverview(0)]
      const view = batchController.batch?.view
      // Omits the record of the active call, whose `cause` is `interrupted` until the call ends.
      const endedCalls = view?.step.kind === 'calling' && view.line !== 'practice' ? calls.slice(1) : calls
      const digits = number?.replace(/\D/g, '')
      const stillSendingTargets = scan?.targets.filter((target) => target.optOutStatus?.stillSending) ?? []
      return {
        batch: view && {
          line: view.line,
          step: view.step.kind,
          jobs: view.jobs.map((job) => ({ number: job.number, outcome: job.outcome ?? 'pending' })),
        },
        calls: serializeRedactedCalls(endedCalls.filter((call) => !digits || call.number === digits)),
        stillSending: stillSendingTargets.map((target) => ({
          number: target.number,
          sender: sanitizeSender(target.sender),
          lastSeen: target.lastSeen,
        })),
        unreadableFiles: errors.length,
      }
    },
  })

  assistant.tools.add({
    name: 'ask_about_ads',
    description:
      'For a question about what the scanned ads say or who sent them. A separate Claude without tools reads them, and its answer is shown to the user, not to you.',
    input: z.object({ question: z.string().min(1).max(2000) }),
    isTrusted: true,
    async run({ question }) {
      showAnswer(await (await loadServices()).inbox.answerQuestion(question))
      return 'The answer is on a card by the pet. You cannot see it.'
    },
  })
}
