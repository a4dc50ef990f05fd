import type { MenuOption, PromptMeaning, PromptResult } from '../prompt-meaning.ts'
import { englishAllowList } from './english-sentences.ts'
import { koreanAllowList } from './korean-sentences.ts'
import { splitMenu } from './menu.ts'

/** Regular expression sources by meaning. Each must match a whole option description or a whole sentence. */
type AllowList = typeof koreanAllowList

function createMatcher<Meaning extends string>(selectTable: (list: AllowList) => Record<Meaning, string[]>) {
  const entries = [koreanAllowList, englishAllowList]
    .flatMap((list) => Object.entries<string[]>(selectTable(list)))
    .map(([meaning, sources]) => ({ meaning: meaning as Meaning, pattern: new RegExp(`^(?:${sources.join('|')})$`) }))
  return (text: string): Meaning | undefined => entries.find(({ pattern }) => pattern.test(text))?.meaning
}

const matchOption = createMatcher((list) => list.options)
const matchRequest = createMatcher((list) => list.requests)
const matchStatement = createMatcher((list) => list.statements)
const matchGreeting = createMatcher(({ greetings }) => ({ greetings }))

function getScope(description: string): MenuOption['scope'] {
  if (/모든|\ball\b/.test(description)) return 'all-ads'
  return /문자|메시지|sms|text/.test(description) ? 'ad-texts' : 'ads'
}

/** A bare confirmation or a request to wait does not replace an explicit success. */
function mergeResults(previous: PromptResult | undefined, next: PromptResult): PromptResult {
  const isSuccess = previous?.status === 'done' || previous?.status === 'already'
  return isSuccess && ['done', 'implied-done', 'hold'].includes(next.status) ? previous : next
}

/** Returns the meaning of the allow-listed `clauses`. Keys may be pressed only if all matched (`isComplete`). */
export function matchAllowList(clauses: string[], isFirstPrompt: boolean): PromptMeaning & { isComplete: boolean } {
  const meaning: PromptMeaning = { options: [] }
  const greetings = isFirstPrompt ? clauses.slice(0, 2) : []
  let isComplete = true
  for (const clause of clauses) {
    const text = clause.replaceAll(',', '')
    const input = matchRequest(text)
    const status = matchStatement(text)
    if (input) {
      isComplete &&= (meaning.request?.input ?? input) === input
      meaning.request = { input, purpose: 'unstated' }
    } else if (status && status !== 'neutral') {
      const followsMenu = meaning.options.length > 0 || meaning.request !== undefined
      meaning.result = mergeResults(meaning.result, { status, followsMenu })
    } else if (!status && !(greetings.includes(clause) && matchGreeting(text))) {
      const { items, remainder } = splitMenu(clause)
      isComplete &&= remainder === ''
      for (const { key, description = '' } of items) {
        const phrase = description.replaceAll(',', '')
        const action = matchOption(phrase)
        isComplete &&= action !== undefined
        meaning.options.push({ key, action: action ?? 'none', scope: getScope(phrase), phrase })
      }
    }
  }
  const hasAction = (action: MenuOption['action']): boolean =>
    meaning.options.some((option) => option.action === action)
  const terminator = clauses.join().match(/<([#*])>/)?.[1]
  const hasTerminator = terminator !== undefined && !meaning.options.some(({ key }) => key === terminator)
  // Beside a menu, "the number" and an ending key may refer to the choice. That needs interpretation, as do a step
  // after a confirmation, a "no" without a "yes", and two meanings for one key.
  const isAmbiguous =
    (meaning.options.length > 0 && (hasTerminator || meaning.request?.input === 'phone')) ||
    (meaning.result?.status.endsWith('done') && (hasAction('confirm') || meaning.request !== undefined)) ||
    (hasAction('deny') && !hasAction('confirm') && !hasAction('opt-out')) ||
    meaning.options.some((option) =>
      meaning.options.some(({ key, action }) => key === option.key && action !== option.action),
    )
  if (meaning.request && hasTerminator) meaning.request.terminator = terminator
  return { ...meaning, isComplete: isComplete && !isAmbiguous }
}
