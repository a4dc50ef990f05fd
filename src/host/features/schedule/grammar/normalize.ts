const ONES = 'one two three four five six seven eight nine ten eleven twelve'.split(' ')
const TENS = 'twenty thirty forty fifty sixty'.split(' ')
const KOREAN_HOURS = '한 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열두'.split(' ')
const KOREAN_DAY_COUNTS = ['하루', '이틀', '사흘', '나흘']

const createPattern = (source: string): RegExp => new RegExp(source, 'g')

/** Applied in order. Each replaces a spelling with the canonical one that the grammar accepts. */
const SPELLINGS: [RegExp, (match: string, ...groups: string[]) => string | number][] = [
  [/(?<![a-z])([ap])\.m\b\.?/g, (_, half) => `${half}m`],
  [/\beach\b/g, () => 'every'],
  [/^(?:hourly|every hour|매 ?시간(?:마다)?)$/g, () => 'every 1 hour'],
  [/^every minute$/g, () => 'every 1 minute'],
  [/\btonight\b/g, () => 'today night'],
  [/\b(this|every)(?= (?:morning|afternoon|evening|night))/g, (word) => (word === 'this' ? 'today' : 'every day')],
  [/\bhalf an hour\b/g, () => '30 minutes'],
  [/\ban?(?= (?:second|minute|hour|day|week))/g, () => 1],
  [/\bfifteen\b/g, () => 15],
  [
    createPattern(`\\b(${TENS.join('|')})(?:[- ](${ONES.slice(0, 9).join('|')}))?\\b`),
    (_, tens = '', ones = '') => (TENS.indexOf(tens) + 2) * 10 + ONES.indexOf(ones) + 1,
  ],
  [createPattern(`\\b(?:${ONES.join('|')})\\b`), (word) => ONES.indexOf(word) + 1],
  [/\b(?:12 )?(?:noon|midday)\b|정오/g, () => '12pm'],
  [/\bmidnight\b|자정/g, () => '24:00'],
  [createPattern(`(${KOREAN_HOURS.join('|')}) ?(?=시)`), (_, word = '') => KOREAN_HOURS.indexOf(word) + 1],
  [createPattern(KOREAN_DAY_COUNTS.join('|')), (word) => `${KOREAN_DAY_COUNTS.indexOf(word) + 1}일`],
  [/일주일/g, () => '1주'],
  [/(시간?) ?반/g, (_, unit) => `${unit} 30분`],
]

/** Returns `phrase` in lower case, with single spaces, no final punctuation and digits for number words. */
export function normalizePhrase(phrase: string): string {
  return SPELLINGS.reduce(
    (result, [pattern, replace]) => result.replace(pattern, (...match) => String(replace(...match))),
    phrase
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/[,.:;!?]$/, ''),
  )
}
