import { isHarmful } from './guard/evidence.ts'
import { verifyLabels } from './guard/verify-labels.ts'
import { ENTRY, OPT_OUT_TOPIC } from './guard/words.ts'
import type { PromptLabels } from './labels.ts'
import type { PromptMeaning } from './prompt-meaning.ts'
import { matchAllowList } from './rules/allow-list.ts'
import { splitClauses } from './rules/clauses.ts'
import { splitMenu } from './rules/menu.ts'
import { matchReadBacks, type ReadBackMatch } from './rules/numbers.ts'
import type { CallerIdentity } from './types.ts'

export interface ParsedPrompt extends PromptMeaning {
  /** `none` if the prompt is outside the allow-list and has no labels. It then has no options and no success. */
  source: 'allow-list' | 'model' | 'none'
  /** The opening clauses of the call, and the description of each opt-out key that was pressed. */
  greeting: string
  readBack: ReadBackMatch | undefined
  codeReadBack: ReadBackMatch | undefined
  mentionsOptOut: boolean
  expectsInput: boolean
  hasDigitCount: boolean
  /** True if the last sentence is unfinished. */
  isIncomplete: boolean
  /** The highest number of occurrences of a clause that asks for input. */
  repeatCount: number
  /** The keys that were offered more than once with the same description. */
  repeatedKeys: string[]
}

interface PromptContext {
  caller: Pick<CallerIdentity, 'myNumber' | 'code'>
  /** Undefined for the first prompt of a call. */
  greeting?: string | undefined
  labels?: PromptLabels | undefined
}

const DIGIT_COUNT = /(\d|[네열한섯덟])자리|\d digit/
const UNFINISHED_ENDING = /([가-힣][이가을를은는면고]|\b(to|the|your|our|for|and|or|press|by|from))$/

/** Returns the parts of a partial allow-list match that can only end the call. */
function selectTerminalMeaning({ request, result }: PromptMeaning): PromptMeaning {
  return {
    options: [],
    request: request?.input === 'private' ? request : undefined,
    result: result && ['failed', 'hold', 'person'].includes(result.status) ? result : undefined,
  }
}

/** Returns the meaning of `speech` by the allow-list if all of it matches, otherwise by the verified `labels`. */
export function parsePrompt(speech: string, { caller, labels, ...context }: PromptContext): ParsedPrompt {
  const clauses = splitClauses(speech)
  const greeting =
    context.greeting ??
    clauses
      .slice(0, 2)
      .filter((clause) => !clause.includes('<'))
      .join(' ')
  const { isComplete, ...match } = matchAllowList(clauses, context.greeting === undefined)
  const meaning = isComplete ? match : labels ? verifyLabels(labels, speech, greeting) : selectTerminalMeaning(match)
  const readBacks = matchReadBacks(clauses, caller.myNumber, caller.code)
  const menus = clauses.map(splitMenu)
  const items = menus.flatMap((menu) => menu.items)
  const inputClauses = clauses.filter((clause) => clause.includes('<') || ENTRY.test(clause))
  const statements = menus.map(({ remainder }) => remainder).filter((text) => !isHarmful(text))
  const texts = [...statements, ...items.map(({ description = '' }) => description)]
  return {
    ...meaning,
    source: isComplete ? 'allow-list' : labels ? 'model' : 'none',
    greeting,
    readBack: readBacks.number,
    codeReadBack: readBacks.code,
    mentionsOptOut: texts.some((text) => OPT_OUT_TOPIC.test(text)),
    expectsInput: inputClauses.length > 0,
    hasDigitCount: clauses.some((clause) => DIGIT_COUNT.test(clause)),
    isIncomplete: UNFINISHED_ENDING.test(clauses.at(-1) ?? ''),
    repeatCount: Math.max(
      0,
      ...Map.groupBy(inputClauses, String)
        .values()
        .map((group) => group.length),
    ),
    repeatedKeys: [...Map.groupBy(items, ({ key, description }) => `${key} ${description}`).values()].flatMap(
      (group) => group[1]?.key ?? [],
    ),
  }
}
