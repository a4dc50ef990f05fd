import { buildLabelMessage, type LabelQuery, parseLabelResponse } from '../../../../src/phone/agent/labeller.ts'
import type { OptionLabel } from '../../../../src/phone/agent/labels.ts'
import { splitClauses, stripPunctuation } from '../../../../src/phone/agent/rules/clauses.ts'
import { splitMenu } from '../../../../src/phone/agent/rules/menu.ts'
import { ENGLISH_DIGITS } from '../../../../src/phone/agent/rules/spoken-numbers.ts'
import type { PracticeFlow } from '../../../../src/phone/practice/flow.ts'
import { readJsonLines } from './cases.ts'
import { listReachableSteps } from './expected-path.ts'

/** A quote that differs from the transcript in more than this share of its characters was not spoken. */
const MAX_QUOTE_ERROR_RATE = 0.45

/** Returns the model-labelled answers by user message. */
export function readRecordedAnswers(path: string | URL = new URL('answers.jsonl', import.meta.url)) {
  return new Map<string, string>(readJsonLines(path).map(({ message, answer }) => [message, answer]))
}

/** Returns the user message for each transition of `flow`. With `expectedKeys`, omits the harmful steps off their path. */
export function listLabelMessages(flow: PracticeFlow, expectedKeys?: string): string[] {
  const expectedSteps = expectedKeys === undefined ? undefined : listReachableSteps(flow, expectedKeys)
  const messages = new Set<string>()
  const expandedSteps = new Set<string>()
  const queue: [string, LabelQuery][] = [[flow.start, { transcript: '' }]]
  for (const [name, { transcript: prefix, previous }] of queue) {
    const { say, keys = {}, timeout, end } = flow.steps[name]
    if (end === 'resubscribed' && expectedSteps?.has(name) === false) continue
    const transcript = prefix.includes(say.trim()) ? prefix : `${prefix} ${say.trim()}`.trim()
    if (transcript) messages.add(buildLabelMessage({ transcript, previous }))
    if (expandedSteps.has(name)) continue
    expandedSteps.add(name)
    for (const [sequence, next] of Object.entries(keys))
      queue.push([next, { transcript: '', previous: transcript ? { transcript, keys: sequence } : previous }])
    if (timeout) queue.push([timeout, { transcript, previous }])
  }
  return [...messages]
}

/** Returns the span of `text` with the lowest edit distance to `quote`, ignoring spaces and punctuation. */
function findNearestSpan(quote: string, text: string) {
  const indices = [...text.split('').keys()].filter((index) => stripPunctuation(text[index]) !== '')
  let cells = Array.from({ length: indices.length + 1 }, (_, start) => ({ distance: 0, start }))
  for (const character of stripPunctuation(quote)) {
    const row = [{ distance: cells[0].distance + 1, start: 0 }]
    for (const [column, index] of indices.entries()) {
      const candidates = [
        { ...cells[column], distance: cells[column].distance + Number(text[index].toLowerCase() !== character) },
        { ...row[column], distance: row[column].distance + 1 },
        { ...cells[column + 1], distance: cells[column + 1].distance + 1 },
      ]
      row.push(candidates.toSorted((left, right) => left.distance - right.distance)[0])
    }
    cells = row
  }
  const distance = Math.min(...cells.map((cell) => cell.distance))
  const end = cells.findLastIndex((cell) => cell.distance === distance)
  return { distance, span: text.slice(indices[cells[end].start], indices[end - 1] + 1) }
}

/** Returns `label` with the words of `transcript` that correspond to its quote, or undefined if there are none. */
function alignQuote<Label extends { quote: string }>(label: Label | null | undefined, transcript: string) {
  if (!label) return undefined
  const quoteInDigits = label.quote.replace(/[a-z]+/g, (word) =>
    ENGLISH_DIGITS.includes(word) ? String(ENGLISH_DIGITS.indexOf(word)) : word,
  )
  const [{ distance, span }] = [label.quote, quoteInDigits]
    .map((quote) => findNearestSpan(quote, transcript))
    .sort((left, right) => left.distance - right.distance)
  return distance <= MAX_QUOTE_ERROR_RATE * stripPunctuation(label.quote).length ? { ...label, quote: span } : undefined
}

/** Returns `option` with the key that its quote names after recognition, as a model that read the transcript would. */
function alignKey(option: OptionLabel): OptionLabel {
  const keys = splitClauses(option.quote).flatMap((clause) => splitMenu(clause).items.map(({ key }) => key))
  return keys.length === 1 && option.key.length === 1 ? { ...option, key: keys[0] } : option
}

/** Returns the number of characters of `recorded` missing from `text`, plus the number of unexplained ones in `text`. */
function getTextDistance(recorded = '', text = '') {
  const { distance, span } = findNearestSpan(recorded, text)
  return distance + (stripPunctuation(text).length - stripPunctuation(span).length) / 2
}

/**
 * Returns a model for `flow` that replays `answers`. A message that was not recorded, as after speech recognition, gets
 * the answer of the flow's nearest prompt, with each quote replaced by the corresponding recognized words.
 */
export function createReplayModel(flow: PracticeFlow, answers: Map<string, string>) {
  const recordedMessages = listLabelMessages(flow).filter((message) => answers.has(message))
  return async (message: string): Promise<string> => {
    if (answers.has(message)) return answers.get(message)!
    const { transcript, pressed } = JSON.parse(message)
    const [nearest] = recordedMessages
      .map((recordedMessage) => {
        const recorded = JSON.parse(recordedMessage)
        const distance = getTextDistance(recorded.transcript, transcript) + (recorded.pressed === pressed ? 0 : 5)
        return { recordedMessage, distance }
      })
      .sort((left, right) => left.distance - right.distance)
    const labels = parseLabelResponse(answers.get(nearest?.recordedMessage) ?? '{}')
    return JSON.stringify({
      options: labels?.options.flatMap((option) => alignQuote(option, transcript) ?? []).map(alignKey),
      request: alignQuote(labels?.request, transcript),
      result: alignQuote(labels?.result, transcript),
    })
  }
}
