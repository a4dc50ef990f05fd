// The day part of a time phrase: "tomorrow", "every Monday", "다음 주 수요일".

type PlainDate = Temporal.PlainDate
type Groups = Partial<Record<string, string>>

/** The day-of-month and day-of-week fields of a cron pattern. Monday is 1 and Sunday is 7. */
export interface RecurringDays {
  day?: number | 'L'
  weekdays?: number[]
}

/** The candidate dates of a one-off phrase, or the days on which a job recurs. */
export type ParsedDays = PlainDate[] | RecurringDays

const WEEKDAY_NAMES = 'mon tue wed thu fri sat sun'.split(' ')
const KOREAN_WEEKDAY_NAMES = '월화수목금토일'
const MONTH_NAMES = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')

const WEEKDAY = '(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|[월화수목금토일]요일)'
const LISTED_WEEKDAY = `(?:${WEEKDAY}s?|[월화수목금토일])`
const WEEKDAY_LIST = `(?<weekdays>${LISTED_WEEKDAY}(?:(?:,? and |(?:과|이랑|하고) | ?[,/·]? ?)${LISTED_WEEKDAY}){0,6})`
const WORKDAYS =
  'every weekday|weekdays|(?:every )?mon(?:day)?(?:-| to )fri(?:day)?|(?:매주 )?(?:평일|주중|월[-~]금)(?:마다)?'
const MONTH =
  '(?<monthName>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)'
const DAY = '(?:the )?(?<day>\\d\\d?)(?:st|nd|rd|th)?'
const MONTH_AND_DAY = `(?:${MONTH}\\.? ${DAY}|${DAY} (?:of )?${MONTH}|(?<month>\\d\\d?)월 ?(?<day>\\d\\d?)일)`
const DAY_OF_MONTH = '(?:(?:the )?(?<day>\\d\\d?)(?:st|nd|rd|th|일)|(?:the )?last day|말일|마지막 ?날)'

function parseWeekdays(names = ''): number[] {
  const matches = names.replaceAll('요일', '').match(/mon|tue|wed|thu|fri|sat|sun|[월화수목금토일]/g) ?? []
  return matches.map((name) => Math.max(WEEKDAY_NAMES.indexOf(name), KOREAN_WEEKDAY_NAMES.indexOf(name)) + 1)
}

/** Returns the dates from `first` to `last` days after `today` that fall on `groups.weekday`. */
function findWeekdays({ weekday }: Groups, today: PlainDate, first: number, last: number): PlainDate[] {
  const dates = Array.from({ length: last - first + 1 }, (_, index) => today.add({ days: first + index }))
  return dates.filter((date) => date.dayOfWeek === parseWeekdays(weekday)[0])
}

/** Weeks start on Monday, but on a Sunday the speaker may count that day as the start of the current week. */
const countDaysToEndOfNextWeek = ({ dayOfWeek }: PlainDate): number => (dayOfWeek === 7 ? 13 : 14 - dayOfWeek)

/** Returns the date numbered `day` in the month of `date`, or its last day if `day` is undefined. */
function getDayOfMonth(date: PlainDate, day: string | undefined): PlainDate[] {
  const number = Number(day ?? date.daysInMonth)
  return number >= 1 && number <= date.daysInMonth ? [date.with({ day: number })] : []
}

function getDate(groups: Groups, today: PlainDate): PlainDate[] {
  const month = Number(groups.month ?? MONTH_NAMES.indexOf(groups.monthName?.slice(0, 3) ?? '') + 1)
  if (month < 1 || month > 12) return []
  const hasPassed = month < today.month || (month === today.month && Number(groups.day) < today.day)
  const year = groups.year ? Number(groups.year) : today.year + Number(hasPassed)
  return getDayOfMonth(new Temporal.PlainDate(year, month, 1), groups.day)
}

/** Each pattern must match the whole day part. The first match wins. */
const RULES: [string, (groups: Groups, today: PlainDate) => ParsedDays][] = [
  ['today|오늘', (_, today) => [today]],
  ['tomorrow|내일', (_, today) => [today.add({ days: 1 })]],
  ['(?:the )?day after tomorrow|(?:내일 ?)?모레', (_, today) => [today.add({ days: 2 })]],
  [
    'in (?<count>\\d{1,4}) (?:days?|(?<weeks>weeks?))|(?<count>\\d{1,4}) ?(?:일|(?<weeks>주일?)) ?[뒤후]',
    ({ count, weeks }, today) => [today.add({ days: Number(count) * (weeks ? 7 : 1) })],
  ],
  [`this (?<weekday>${WEEKDAY})`, (groups, today) => findWeekdays(groups, today, 0, 6)],
  [`(?<weekday>${WEEKDAY})`, (groups, today) => findWeekdays(groups, today, 0, 7)],
  [
    `이번 ?주 ?(?<weekday>${WEEKDAY})`,
    (groups, today) => findWeekdays(groups, today, 1 - today.dayOfWeek, 7 - today.dayOfWeek),
  ],
  [
    `(?:next week(?: on)?|다음 ?주) ?(?<weekday>${WEEKDAY})`,
    (groups, today) => findWeekdays(groups, today, 8 - today.dayOfWeek, countDaysToEndOfNextWeek(today)),
  ],
  // "Next Friday" is the first Friday to come, or the one in the next week.
  [`next (?<weekday>${WEEKDAY})`, (groups, today) => findWeekdays(groups, today, 1, countDaysToEndOfNextWeek(today))],
  ['(?<year>\\d{4})[-./] ?(?<month>\\d\\d?)[-./] ?(?<day>\\d\\d?)\\.?', getDate],
  [`(?<year>\\d{4})년 ?${MONTH_AND_DAY}|${MONTH_AND_DAY}(?:,? (?<year>\\d{4}))?`, getDate],
  [DAY_OF_MONTH, ({ day }, today) => getDayOfMonth(today.add({ months: Number(day) < today.day ? 1 : 0 }), day)],
  ['every ?day|daily|매일|날마다', () => ({})],
  [WORKDAYS, () => ({ weekdays: [1, 2, 3, 4, 5] })],
  ['every weekend|weekends|매주 ?주말|주말마다', () => ({ weekdays: [6, 7] })],
  [
    // "Every" or a plural makes a list recur, and so does a run such as 월수금. 금일 means today.
    `(?:every |(?:every week|weekly) on |매주 ?|(?=\\w+days\\b|.+마다$|(?!금일)월?화?수?목?금?토?일?$(?<=..)))${WEEKDAY_LIST}(?:마다)?`,
    ({ weekdays }) => ({ weekdays: parseWeekdays(weekdays) }),
  ],
  [
    `${DAY_OF_MONTH} of every month|(?:(?:every month|monthly) on |매[월달] ?)${DAY_OF_MONTH}`,
    ({ day }) => ({ day: day ? Number(day) : 'L' }),
  ],
]
const PATTERNS = RULES.map(([source, resolve]) => [new RegExp(`^(?:${source})$`), resolve] as const)

/** Returns undefined unless the whole of `phrase`, which is normalized, names days. */
export function parseDays(phrase: string, today: PlainDate): ParsedDays | undefined {
  const strippedPhrase = phrase.replace(/^on |(?:,|에는?)$/g, '')
  for (const [pattern, resolve] of PATTERNS) {
    const match = pattern.exec(strippedPhrase)
    if (match) return resolve(match.groups ?? {}, today)
  }
  return undefined
}
