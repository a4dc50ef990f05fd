import { AD_SCOPES, type OptionLabel } from '../labels.ts'
import type { MenuOption } from '../prompt-meaning.ts'
import { joinKeySequence, splitMenu } from '../rules/menu.ts'
import * as evidence from './evidence.ts'
import { locateQuote, splitMaskedClauses, type Transcript } from './transcript.ts'
import * as words from './words.ts'

/** The words around one occurrence of a menu key. */
interface KeyContext {
  readingIndex: number
  clause: string
  description: string
  /** The last text before the key that describes no key. */
  question: string
  /** The question or earlier option that a "no" or an "otherwise" refers to. */
  antecedent: string
}

/** A description that is evidence for nothing. An empty one would refer to the question. */
const UNKNOWN_DESCRIPTION = '?'
const POSSESSION = /[있없]|아시|모르|\b(have|know|without)\b/

/** Returns the action of `key` if its words support `label`, otherwise `none`. */
function verifyAction(label: OptionLabel, key: KeyContext, context: string): MenuOption['action'] {
  const { description, question, antecedent } = key
  const isNegation = words.NEGATION.test(description) && !evidence.mentionsMessages(description)
  const isOptOut = isNegation
    ? evidence.isRefusableOffer(antecedent, context)
    : evidence.describesOptOut(description, context)
  const isAffirmation = !isNegation && evidence.describesAffirmation(description, question, context)
  const followsOptOut = [question, antecedent].some((text) => evidence.describesOptOut(text, context))
  switch (label.intent) {
    case 'stop':
      if (!AD_SCOPES.includes(label.object) || !(isOptOut || isAffirmation)) return 'none'
      return (isOptOut || followsOptOut) && label.object !== 'unstated' ? 'opt-out' : 'confirm'
    case 'confirm':
      return isOptOut || isAffirmation ? 'confirm' : 'none'
    case 'other-number':
      if (isNegation && !/번호|입력|number|enter/.test(description)) return 'deny'
      return evidence.describesCorrection(description, context) ? 'other-number' : 'none'
    case 'navigate': {
      const isSkip = isNegation && !evidence.describesOptOut(antecedent, context)
      return isOptOut || isSkip || evidence.describesNavigation(description) ? 'navigate' : 'none'
    }
    case 'has-code':
    case 'no-code': {
      const isAboutCode = words.CODE.test(`${antecedent} ${description}`)
      return isAboutCode && (isNegation || isAffirmation || POSSESSION.test(description)) ? label.intent : 'none'
    }
    default:
      return 'none'
  }
}

/** Returns each occurrence of `key` in `readings`. `quotedDescription` is used where the word order is ambiguous. */
function listKeyContexts(key: string, readings: string[][], quotedDescription: string): KeyContext[] {
  const contexts: KeyContext[] = []
  let question = ''
  let antecedent = ''
  for (const [readingIndex, clauses] of readings.entries()) {
    for (const clause of clauses) {
      const { items, preamble } = splitMenu(clause)
      if (preamble) question = antecedent = preamble
      for (const item of items) {
        const description = evidence.removeExcludedPart(item.description ?? quotedDescription)
        if (item.key === key) contexts.push({ readingIndex, clause, description, question, antecedent })
        if (item.description && (!antecedent || evidence.mentionsMessages(item.description)))
          antecedent = item.description
      }
    }
  }
  return contexts
}

/** Judges a key by its whole description in the transcript, so that a quote cannot omit words or borrow a neighbor's. */
export function verifyOption(label: OptionLabel, transcript: Transcript): MenuOption {
  const { key, object: scope, quote } = label
  const rejectedOption: MenuOption = { key, action: 'none', scope, phrase: '' }
  const joinKeys = (clauses: string[]): string[] => clauses.map((clause) => joinKeySequence(clause, key))
  // One sentence may name the ending key for every choice of the menu.
  const choiceKey = transcript.clauses.some((clause) => clause.includes('<#>')) ? key.replace(/(?<=.)#$/, '') : key
  const quotedItems = joinKeys(splitMaskedClauses(quote)).flatMap((clause) => splitMenu(clause).items)
  const quotedItem = quotedItems.find((item) => item.key === key) ?? quotedItems.find((item) => item.key === choiceKey)
  if (!quotedItem || !locateQuote(quote, transcript)) return rejectedOption
  // With one key on offer, a fee or a cancellation in any other sentence belongs to that key.
  const isOnlyKey = new Set(transcript.clauses.join().match(/<\d+>/g)).size <= 1
  if (isOnlyKey && transcript.clauses.some(evidence.statesSideEffect)) return rejectedOption
  const quotedDescription = quotedItem.description || UNKNOWN_DESCRIPTION
  const occurrences = [...new Set([key, choiceKey])]
    .flatMap((itemKey) => listKeyContexts(itemKey, transcript.readings.map(joinKeys), quotedDescription))
    .map((context) => {
      const isContradicted =
        evidence.contradictsOptOut(context.description) || evidence.prohibitsKey(context.clause, key)
      return {
        ...context,
        isContradicted,
        action: isContradicted ? 'none' : verifyAction(label, context, transcript.context),
      }
    })
  // A reading that gives one key two meanings contains a misrecognized key, so only another reading can be evidence.
  const consistentOccurrences = [...Map.groupBy(occurrences, ({ readingIndex }) => readingIndex).values()]
    .filter((reading) => !hasTwoMeanings(reading))
    .flat()
  const match = consistentOccurrences.find(({ action }) => action !== 'none')
  if (!match || consistentOccurrences.some(({ isContradicted }) => isContradicted)) return rejectedOption
  return { key, scope, action: match.action, phrase: match.description }
}

function hasTwoMeanings(reading: { clause: string; action: string; isContradicted: boolean }[]): boolean {
  const supported = reading.find(({ action }) => action !== 'none')
  const isConflict = ({ clause, action, isContradicted }: (typeof reading)[number]): boolean =>
    isContradicted || (action === 'none' && clause === supported?.clause)
  return supported !== undefined && reading.some(isConflict)
}
