import { AD_SCOPES, type OptionLabel, type PromptLabels, type RequestLabel, type ResultLabel } from '../labels.ts'
import type { InputRequest, PromptMeaning, PromptResult } from '../prompt-meaning.ts'
import { splitClauses } from '../rules/clauses.ts'
import { matchesAny } from '../rules/patterns.ts'
import { maskNumbers } from '../rules/spoken-numbers.ts'
import * as evidence from './evidence.ts'
import { locateQuote, type Transcript } from './transcript.ts'
import { verifyOption } from './verify-option.ts'
import * as words from './words.ts'

const PROPER_NOUN = /(?<=[a-z] )[A-Z][a-z]+/g
const TRANSFER = /연결(해|하|합|중|됩)|기다려|\b(transfer|connect|hold)/
const MANUAL_STEP =
  /홈페이지|사이트|앱|링크|방문|남겨|사서함|소리후|\b(website|online|app|link|visit|reply|voicemail|leave|beep|tone)\b/

function verifyRequest({ input, purpose, end, quote }: RequestLabel, transcript: Transcript): InputRequest | undefined {
  const location = locateQuote(quote, transcript)
  if (!location) return undefined
  const { before, quoted, after } = location
  // "Enter it now" refers to the sentence before it, and "Which number?" is completed by the one after it.
  const quotedText = quoted.join(' ')
  const isOpen = words.QUESTION.test(quotedText) || words.ANAPHORIC_ENTRY.test(after[0] ?? '')
  const antecedent = words.ANAPHORIC_ENTRY.test(quotedText) ? before.slice(-1) : []
  const clauses = [...antecedent, ...quoted, ...after.slice(0, isOpen ? 1 : 0)]
  const sentence = clauses.join(' ')
  if (input === 'private' || evidence.requestsPrivateData(sentence, input)) return { input: 'private', purpose }
  const statements = transcript.clauses.filter((clause) => !/<\d/.test(clause))
  const hasMenu = statements.length < transcript.clauses.length
  const isNamed =
    input === 'code' || input === 'other'
      ? words.ENTRY.test(sentence) && words.CODE.test(sentence)
      : evidence.requestsPhoneNumber(sentence, input, hasMenu)
  // If the request names the opt-out, an advertisement beside it matters only where it refers to the entry.
  const mentionsEntry = (text: string): boolean => matchesAny(text, words.NUMBER_NOUN, words.ENTRY)
  const entryClauses = clauses.filter(mentionsEntry)
  const isExplicit = entryClauses.some((clause) => words.OPT_OUT_TOPIC.test(clause))
  const relatedStatements = isExplicit ? statements.filter(mentionsEntry) : statements
  const hasOtherPurpose =
    relatedStatements.some(evidence.namesOtherPurpose) || entryClauses.some(evidence.statesOtherPurpose)
  // Without words that support it, a claimed purpose leaves the decision to the context of the call.
  const verifiedPurpose = purpose === 'opt-out' && !entryClauses.some(evidence.tiesToOptOut) ? 'unstated' : purpose
  return {
    input: isNamed ? input : 'other',
    purpose: hasOtherPurpose ? 'other' : verifiedPurpose,
    terminator: end && transcript.clauses.some((clause) => clause.includes(`<${end}>`)) ? end : undefined,
  }
}

function verifyResult({ status, scope, quote }: ResultLabel, transcript: Transcript): PromptResult | undefined {
  const location = locateQuote(quote, transcript)
  if (!location) return undefined
  const { before, quoted, after } = location
  const followsMenu = before.some((clause) => clause.includes('<') || words.ENTRY.test(clause))
  if (status === 'person') {
    const sentence = quoted.join(' ')
    return {
      status: MANUAL_STEP.test(sentence) ? 'manual-step' : TRANSFER.test(sentence) ? 'transfer' : status,
      followsMenu,
    }
  }
  if (status !== 'done' && status !== 'already') return { status, followsMenu }
  const quotedStatements = listStatements(quoted)
  const statements = [
    ...quotedStatements,
    ...listStatements(after).filter((text) => words.OPT_OUT_REFERENCE.test(text)),
  ]
  if (!AD_SCOPES.includes(scope) || statements.some(evidence.limitsOptOut)) return { status: 'limited', followsMenu }
  const isReport = (statement: string): boolean => evidence.reportsCompletion(statement, transcript.context)
  const reportIndex = quotedStatements.findIndex(isReport)
  if (reportIndex < 0 || statements.slice(reportIndex).some(evidence.retractsOptOut)) return undefined
  const isExplicit =
    scope !== 'unstated' &&
    statements.some(
      (statement) =>
        isReport(statement) && evidence.describesOptOut(evidence.removeExcludedPart(statement), transcript.context),
    )
  return { status: isExplicit ? status : `implied-${status}`, followsMenu }
}

function listStatements(clauses: string[]): string[] {
  return clauses.flatMap(splitStatements).filter(evidence.isAssertion)
}

/** Separates an English sentence that starts with a statement from the statements and instructions joined to it. */
function splitStatements(clause: string): string[] {
  const statements = clause.split(
    /,? (?=(?:but|until you|and (?:you|we|your)|so (?:you|we))\b)|, (?=(?:if|to|press|please)\b)/,
  )
  return evidence.isAssertion(statements[0] ?? '') ? statements.map((text) => text.replace(/^(and|so) /, '')) : [clause]
}

/**
 * Returns the parts of `labels` that `speech` supports. A label is accepted only if its quote is in `speech` and the
 * surrounding words are evidence for it. `getCallPlan` then checks the state of the call.
 */
export function verifyLabels(labels: PromptLabels, speech: string, callContext: string): PromptMeaning {
  const readings = speech.split('\n').map(splitClauses)
  const context = [callContext, ...(speech.match(PROPER_NOUN) ?? [])].join(' ').toLowerCase()
  const transcript = { maskedText: maskNumbers(speech), clauses: readings.flat(), readings, context }
  const hasConflict = (label: OptionLabel): boolean =>
    labels.options.some(({ key, intent }) => key === label.key && intent !== label.intent)
  return {
    options: labels.options.map((label) =>
      verifyOption(hasConflict(label) ? { ...label, intent: 'other' } : label, transcript),
    ),
    request: labels.request ? verifyRequest(labels.request, transcript) : undefined,
    result: labels.result ? verifyResult(labels.result, transcript) : undefined,
  }
}
