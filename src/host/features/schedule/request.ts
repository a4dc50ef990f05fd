import { UserError } from '../../../common/errors.ts'
import type { JobInterpretation, JobRequest } from '../../../protocol/schedule.ts'
import { formatJobTitle, formatTimestamp } from './describe.ts'
import { type ParsedSentence, parseSentence } from './grammar/sentence.ts'
import { parseIsoDateTime, parseTimePhrase } from './grammar/time-phrase.ts'
import { messages } from './messages.ts'
import type { NewJob } from './store.ts'
import { type ClockTime, DAY_MS, getNextTime, isCron, type JobTrigger, toZonedTime } from './trigger.ts'

const MAX_YEARS = 10

/**
 * Creates the error for a request whose time neither the grammar nor Claude could parse. `cause` is a full sentence.
 */
export const createUnparsedError = (request: JobRequest, cause: string): UserError =>
  new UserError(messages.unparsed({ wording: formatJobTitle(request.when || (request.text ?? '')), cause }), 'usage')

function toTrigger(schedule: JobInterpretation['schedule'], { now }: ClockTime): JobTrigger | undefined {
  switch (schedule.type) {
    case 'delay':
      return { kind: 'instant', at: now + schedule.seconds * 1000 }
    case 'once':
      return parseIsoDateTime(schedule.at)
    case 'interval':
      return { kind: 'interval', minutes: schedule.minutes, from: now }
    case 'days': {
      const first = parseIsoDateTime(schedule.from)
      const isValid = first?.kind === 'local' && schedule.days <= MAX_YEARS * 366
      return isValid ? { kind: 'days', days: schedule.days, from: first.at } : undefined
    }
    case 'cron':
      return isCron(schedule.pattern) ? { kind: 'cron', pattern: schedule.pattern } : undefined
  }
}

/** Throws unless `trigger` next fires in the future, within the limits. */
function validateTrigger(trigger: JobTrigger, time: ClockTime): void {
  if (trigger.kind === 'interval' && trigger.minutes < 1) throw new UserError(messages.tooFrequent(), 'usage')
  const first = getNextTime(trigger, time.now, time.zone)
  if (first === undefined) throw new UserError(messages.neverOccurs(), 'usage')
  if (first <= time.now) throw new UserError(messages.timeInPast({ when: formatTimestamp(first, time) }), 'usage')
  if (!(first - time.now <= MAX_YEARS * 366 * DAY_MS))
    throw new UserError(messages.tooFar({ years: MAX_YEARS }), 'usage')
}

/** Returns every parse of `request.when` if it is set, and otherwise of the sentence in `jobText`. */
function parseCandidates(request: JobRequest, jobText: string, time: ClockTime): ParsedSentence[] {
  const { when, kind, interpretation } = request
  const givenFields = when ? ({ kind: 'reminder', text: jobText } as const) : undefined
  if (interpretation) {
    const trigger = toTrigger(interpretation.schedule, time)
    const parsed = givenFields ?? { kind: interpretation.kind, text: interpretation.text.normalize('NFC').trim() }
    if (!trigger || !jobText.includes(parsed.text)) throw createUnparsedError(request, messages.invalidAnswer())
    return [{ ...parsed, trigger }]
  }
  if (when && givenFields)
    return parseTimePhrase(when, toZonedTime(time)).map(({ trigger }) => ({ ...givenFields, trigger }))
  return parseSentence(jobText, toZonedTime(time), kind)
}

/**
 * Returns the job that `request` describes, applied to `existingJob` for an edit; the caller resolves the directory.
 * Returns undefined unless the text has exactly one parse. Throws a UserError for an invalid time or text.
 */
export function parseRequest(request: JobRequest, time: ClockTime, existingJob?: NewJob): NewJob | undefined {
  const jobText = request.text?.normalize('NFC').trim() ?? existingJob?.text ?? ''
  if (!existingJob && !jobText && !request.when) throw createUnparsedError(request, messages.no_time())
  const keepsTrigger = existingJob && !request.when
  const [parsed, ...alternatives] = keepsTrigger
    ? [{ kind: existingJob.kind, text: jobText, trigger: existingJob.when }]
    : parseCandidates(request, jobText, time)
  if (!parsed || alternatives.length > 0) return undefined
  if (!keepsTrigger) validateTrigger(parsed.trigger, time)
  const kind = request.kind ?? existingJob?.kind ?? parsed.kind
  if (kind === 'prompt' && !parsed.text) throw new UserError(messages.noPrompt(), 'usage')
  // A timer has no text of its own, so it displays the original sentence.
  return { kind, text: parsed.text || jobText || messages.timeIsUp(), when: parsed.trigger, since: time.now }
}
