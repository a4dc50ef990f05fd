import type { JobKind } from '../../../../protocol/schedule.ts'
import type { JobTrigger } from '../trigger.ts'
import { GREETING_PATTERN, SENTENCE_FRAMES, TIME_PLACEHOLDER } from './frames.ts'
import { type ParsedTime, parseTimePhrase } from './time-phrase.ts'

const MAX_PHRASE_WORDS = 10
/** No frame has more words than this between a time phrase and the nearer end of the sentence. */
const MAX_FRAME_WORDS = 5

const joinPatterns = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'i')

/** Matches words that could belong to either the schedule or the text, which makes the sentence ambiguous. */
const SCHEDULE_WORD = joinPatterns(
  /^(?:\d|(?:and|or|but|to|in|on|at|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)/,
  /\b(?<!my )(?:\w*day|tom+or+ow|tmrw?|\w*ni(?:ght|te)|morning|\w*noon|evening|min(?:ute)?|hour|week(?:end)?|month|year)s?\b(?!['’]s)/,
  /\b(?:every|each|daily|\w*(?:week|month|year|hour|night|annual|quarter)ly|twice|times|\w+ ?time|again|repeat\w*|early|later?|o['’]?clock)\b/,
  /\b(?:after|before|until|till|during|between|starting|except|unless|only|when(?:ever)?|while|once|(?<!check |see )if)\b/,
  /\b(?:mon|tues?|wed|thu(?:rs?)?|fri|sat|(?<!the |some )sun|dawn|dusk|sunrise|sunset|eod|utc|gmt|[ecmp][sd]?t|[kjib]st|ces?t)\b/,
  /\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?|oct|nov|dec|(?:septem|octo|novem|decem)ber|christmas|easter|thanksgiving)\b/,
  /\b(?:at|by|in|around|from) (?:\d|half|quarter|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)/,
  /(?<!\b(?:turn|switch|put|check|work|up|in))\son\s|\d(?:[:/-]\d|\s?[ap]\.?m\b|st\b|nd\b|rd\b|th\b)/,
  /오늘|내일|모레|글피|요일|욜|평일|주말|주중|휴일|[월연]말|말일|내년|오전|오후|새벽|정오|자정|크리스마스|추석|설날/,
  /매[일주월달년시번]|격[일주월]|(?:이번|다음|담)\s?[주달]|마다|부터|까지|동안|빼고|제외|말고|반복|기준|째|(?:아침|점심|저녁|밤|낮|날|[전후안])에/,
  /(?:\d|(?<![가-힣])(?:한|두|세|네|다섯|여섯|일곱|여덟|아홉|열.?|.?십.?|오))\s?(?:시|분|초|일|주|월|달|년|개월|번)/,
  /(?<![가-힣])(?:[직이]?[전후]|뒤|때|반|정각|쯤|즈음|무렵|하루|이틀|사흘|낼|[익명]일|[금차]주|[월화수목금토일]{2,})(?:에|\s|$)/,
  /넘어|지나[서고]|끝나|마치고|일찍|늦게|(?:[으하되나오이]면|(?:미국|한국|현지|뉴욕)\s?시간\S*)\s/,
)
/** In a text that is not a reminder's, these mean that a reminder was requested in wording outside the grammar. */
const REMINDER_WORD = /remind|리마인드|알림|알람/i
/** A trailing time phrase must start with a word that cannot be a noun of the text, as "daily" or "sun" can. */
const TRAILING_PHRASE_START = /^(?:at|on|in|after|every|each|next|this|today|tomorrow|tonight)\b/i
/** Matches text whose last clause or word may govern the trailing time: "prepare for tomorrow". */
const INCOMPLETE_TEXT =
  /\b(?:if|whether|that|what|who|is|are|was)\b|\b(?:the|an?|my|our|your|for|of|about|to|from|by|with|and|or|but|not|be|due|at)$/i
/** With no particle, these can modify the next noun: 내일 점심 예약 is the booking of tomorrow's lunch. */
const ENDS_IN_PERIOD = /(?:점심|저녁|오전|오후)$/

const MORNING_WORD = /\b(?:wake|get up|breakfast|alarm)\b|아침|기상|일어나|깨[워우]|출근|알람/i
const AFTERNOON_WORD =
  /\b(?:lunch|dinner|supper|bed(?:time)?|sleep\w*)\b|점심|저녁|밤|잠|취침|자[라기자러]|퇴근|[회야]식/i
const WAKE_REQUEST = /^(?:wake me|(?:나 )?깨워)/i

export interface ParsedSentence {
  kind: JobKind
  /** A verbatim span of the sentence; empty if the sentence gives only a time. */
  text: string
  trigger: JobTrigger
}

/** Yields the offsets of each run of words that could be the time phrase, without its final punctuation. */
function* findPhraseSpans(sentence: string): Generator<[start: number, end: number]> {
  const words = [...sentence.matchAll(/\S+/g)]
  for (const [first, { index: start }] of words.entries()) {
    for (const [offset, word] of words.slice(first, first + MAX_PHRASE_WORDS).entries()) {
      const followingCount = words.length - first - offset - 1
      if (Math.min(first, followingCount) > MAX_FRAME_WORDS) continue
      yield [start, word.index + word[0].replace(/(?<![ap]\.m)[.!?~]{1,3}$|[,:]$/i, '').length]
    }
  }
}

function isPlainText(text: string, kind: JobKind | undefined, trigger: JobTrigger): boolean {
  // A cron task may mention "today", which then means the day of the run.
  const isRecurringTask = kind === 'prompt' && trigger.kind === 'cron'
  if (SCHEDULE_WORD.test(isRecurringTask ? text.replace(/today|오늘/gi, '') : text)) return false
  return kind === 'reminder' || !REMINDER_WORD.test(text)
}

/** Returns no candidate if `text` contradicts an inferred AM or PM. For a wake-up request, keeps the AM candidates. */
function filterByInferredHour(candidates: ParsedTime[], text: string): ParsedTime[] {
  const isContradicted = ({ inferredHour }: ParsedTime): boolean =>
    inferredHour !== undefined && (inferredHour < 12 ? AFTERNOON_WORD : MORNING_WORD).test(text)
  if (WAKE_REQUEST.test(text)) return candidates.filter((candidate) => !isContradicted(candidate))
  return candidates.some(isContradicted) ? [] : candidates
}

/** Returns every parse of the whole of `input`. `requestedKind` overrides the kind that the frame implies. */
export function parseSentence(input: string, now: Temporal.ZonedDateTime, requestedKind?: JobKind): ParsedSentence[] {
  const sentence = input.replace(GREETING_PATTERN, '')
  return [...findPhraseSpans(sentence)].flatMap(([start, end]) => {
    const phrase = sentence.slice(start, end)
    const candidates = ENDS_IN_PERIOD.test(phrase) ? [] : parseTimePhrase(phrase, now)
    if (candidates.length === 0) return []
    const template =
      `${sentence.slice(0, start).trimEnd()} ${TIME_PLACEHOLDER}${sentence.slice(end).replace(/^\s+/, ' ')}`.trimStart()
    const frame = SENTENCE_FRAMES.find(({ pattern }) => pattern.test(template))
    const kind = requestedKind ?? frame?.kind
    if (!frame || !kind) return []
    const text = frame.pattern.exec(template)?.groups?.text?.trim() ?? ''
    if (frame.hasTrailingTime && (!TRAILING_PHRASE_START.test(phrase) || INCOMPLETE_TEXT.test(text))) return []
    return filterByInferredHour(candidates, text)
      .filter(({ trigger }) => isPlainText(text, frame.kind, trigger))
      .map(({ trigger }) => ({ kind, text, trigger }))
  })
}
