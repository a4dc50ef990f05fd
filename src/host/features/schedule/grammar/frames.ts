// The sentence templates that are parsed without a model. `TIME_PLACEHOLDER` replaces one whole time phrase.
import type { JobKind } from '../../../../protocol/schedule.ts'

/** U+FFFC OBJECT REPLACEMENT CHARACTER. */
export const TIME_PLACEHOLDER = '\uFFFC'

/** An optional prefix that is stripped before any frame is matched. */
export const GREETING_PATTERN =
  /^(?:(?:(?:hey |hi )?bori|보리야),?\s+)?(?:(?:can|could|would) you\s+)?(?:(?:please|나한테|이따가?)\s+)?/i

const ANY = `[^${TIME_PLACEHOLDER}]`
const TEXT = `(?<text>${ANY}+?)`
const END = '(?:,? (?:please|thanks))?[.!?~]{0,3}'

const REMIND = '(?:(?:remind|ping|notify|alert) me|set (?:a reminder|an alarm)(?: for)?)'
const TOPIC = `(?:,? (?:to|that|about|of)|:| [-–—]) ${TEXT}`
const TASK_VERB =
  '(?:summari[sz]e|check|review|run|list|search|find|look up|fetch|write|draft|generate|analy[sz]e|translate|compile|scan|(?:tell|give|show) me (?:the|an?|my|what|how|which))\\b'

const PLEASE = ' ?(?:줘요?|주세요|줄래요?)'
const TELL = `(?:좀 )?(?:알려|말해|얘기해)${PLEASE}`
const NOTIFY = `(?:리마인드|알림|알람)(?:을|를| 좀)?(?: ?(?:해|맞춰|설정해|울려)?${PLEASE})?`
const EVENT =
  '(?:회의|미팅|약속|예약|마감|제출|회식|생일|생신|수업|면접|출발|[출퇴]근|운동|복용|납부|보고|회고|전화|병원|치과|스트레칭|산책|[는할을] ?(?:것|거|시간)|[하먹가사내시리]기)'
/** The quotative ending is stripped only where the remainder is a whole noun: 제출하라고, 회의라고, but not 마시라고. */
const QUOTATION = `${TEXT}(?:(?<=[가-힣]{2})하라고|(?<=${EVENT})이?라고|(?<=[라다자]고))`
const KOREAN_TASK = `(?:(?:요약|정리|확인|검토|점검|실행|작성|검색|조사|분석|번역|리뷰|체크|브리핑)(?: 좀)? ?해|찾아|써|돌려|(?:날씨|뉴스|환율|주가)[을를]?(?: 좀)? ?알려)${PLEASE}`

export interface SentenceFrame {
  pattern: RegExp
  /** Undefined if the frame implies no kind. It then applies only if the request specifies one. */
  kind?: JobKind
  /** True if the time phrase follows the text with no delimiter. */
  hasTrailingTime: boolean
}

function defineFrame(kind: JobKind | undefined, source: string): SentenceFrame {
  const pattern = new RegExp(`^${source.replaceAll(' ', '\\s')}$`, 'i')
  return { pattern, kind, hasTrailingTime: source.endsWith(`?) ${TIME_PLACEHOLDER}${END}`) }
}

/** Ordered from specific to general; the first match is used. */
export const SENTENCE_FRAMES = [
  defineFrame('reminder', `${REMIND} ${TIME_PLACEHOLDER}(?:${TOPIC})?${END}`),
  defineFrame('reminder', `${TIME_PLACEHOLDER},? (?:please )?${REMIND}(?:${TOPIC})?${END}`),
  defineFrame('reminder', `${REMIND} (?:to|about|of) ${TEXT} ${TIME_PLACEHOLDER}${END}`),
  defineFrame('reminder', `(?:(?:set|start) a )?${TIME_PLACEHOLDER}${END}`),
  defineFrame('reminder', `(?<text>wake me(?: up)?) ${TIME_PLACEHOLDER}${END}`),
  defineFrame('reminder', `${TIME_PLACEHOLDER},? (?<text>(?:나 )?깨워${PLEASE})${END}`),
  defineFrame('reminder', `${TIME_PLACEHOLDER},? (?:나한테 )?(?:${TELL}|${NOTIFY}|맞춰${PLEASE})${END}`),
  defineFrame('reminder', `${TIME_PLACEHOLDER},? (?:나한테 )?${QUOTATION} ?(?:${TELL}|${NOTIFY}|해${PLEASE})${END}`),
  defineFrame('reminder', `${QUOTATION} ${TIME_PLACEHOLDER} (?:${TELL}|${NOTIFY})${END}`),
  defineFrame('reminder', `${TIME_PLACEHOLDER},? ${TEXT} ${NOTIFY}${END}`),
  defineFrame('reminder', `${TIME_PLACEHOLDER},? (?<text>${ANY}*?${EVENT})(?: ?${TELL})?${END}`),
  defineFrame('prompt', `${TIME_PLACEHOLDER}[,:]? (?:please )?(?<text>${TASK_VERB}${ANY}*)`),
  defineFrame('prompt', `(?<text>${TASK_VERB}${ANY}*?) ${TIME_PLACEHOLDER}${END}`),
  defineFrame('prompt', `${TIME_PLACEHOLDER},? (?<text>${ANY}*${KOREAN_TASK}${END})`),
  defineFrame(undefined, `${TIME_PLACEHOLDER}[,:]? (?<text>${ANY}+)`),
  defineFrame(undefined, `${TEXT} ${TIME_PLACEHOLDER}${END}`),
]
