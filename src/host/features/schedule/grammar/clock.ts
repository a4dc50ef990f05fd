// The time of day in a time phrase: "at 9:30pm", "in the morning", "저녁 6시 반".

interface DayPeriod {
  firstHour: number
  /** Values from 24 denote hours after the midnight that ends the named day. */
  lastHour: number
  /** The hour used if the phrase has no clock time. */
  defaultHour?: number
}

const MORNING = { firstHour: 1, lastHour: 11, defaultHour: 9 }
const EVENING = { firstHour: 16, lastHour: 23, defaultHour: 19 }
const NIGHT = { firstHour: 18, lastHour: 28, defaultHour: 21 }
const PERIODS: Record<string, DayPeriod> = {
  morning: MORNING,
  afternoon: { firstHour: 12, lastHour: 18, defaultHour: 14 },
  evening: EVENING,
  night: NIGHT,
  새벽: { firstHour: 1, lastHour: 7 },
  아침: MORNING,
  오전: MORNING,
  낮: { firstHour: 10, lastHour: 17 },
  점심: { firstHour: 11, lastHour: 14, defaultHour: 12 },
  오후: { firstHour: 12, lastHour: 23, defaultHour: 14 },
  저녁: EVENING,
  밤: NIGHT,
}
const DEFAULT_HOUR = 9

const PERIOD = `(?:in the |at )?(?<period>${Object.keys(PERIODS).join('|')})`
const HOUR = '(?<![\\d:.-])(?<hour>\\d\\d?)'
const MINUTE = '(?<minute>[0-5]\\d)'
const CLOCK = `(?:${[
  `(?:at )?${HOUR}(?:[:.]${MINUTE})? ?(?<half>[ap]m)`,
  `(?:at )?${HOUR}(?::${MINUTE}(?::00)?| o['’]?clock)`,
  `at (?=(?:0?\\d|1[0-2])\\b)${HOUR}(?:[ .]${MINUTE}(?: ?(?<half>[ap]m))?)?`,
  `${HOUR} ?시(?: ?(?<minute>[0-5]?\\d) ?분| ?정각)?`,
].join('|')})`

const DAY_FIRST = new RegExp(`^(?<days>.*?) ?(?:${PERIOD} ?)?(?:${CLOCK})?(?:쯤|경)?(?:에|(?<repeat>마다))?$`)
const ENGLISH_LAYOUTS = [
  `(?:(?<days>.+?) )??${CLOCK} ${PERIOD}`,
  `${CLOCK} ${PERIOD} (?<days>.+)`,
  `${CLOCK},? (?<days>.+?)(?: ${PERIOD})?`,
].map((source) => new RegExp(`^${source}$`))

export interface ClockPhrase {
  /** The rest of the phrase, which must name days or be empty. */
  days: string
  /** The candidate hours: two for "at 9", none for "13pm". */
  hours: number[]
  minute: number
  /** True if the phrase specifies neither AM nor PM. */
  isInferred: boolean
  /** True if the phrase ends in 마다 ("every"). */
  repeats: boolean
}

function getHours({ hour: digits, half, period: periodName, days }: Partial<Record<string, string>>): number[] {
  const period = PERIODS[periodName ?? '']
  if (digits === undefined) return period ? [period.defaultHour ?? []].flat() : days ? [DEFAULT_HOUR] : []
  const hour = Number(digits)
  const isTwentyFourHour = hour > 12 || digits.startsWith('0')
  if (hour > 24 || (half && (hour > 12 || hour === 0))) return []
  if (!period && !half) return isTwentyFourHour ? [hour] : [hour % 12, (hour % 12) + 12]
  const { firstHour = 0, lastHour = 23 } = period ?? {}
  return (hour > 12 ? [hour] : [0, 12, 24].map((offset) => (hour % 12) + offset)).filter(
    (candidate) => candidate >= firstHour && candidate <= lastHour && half !== (candidate % 24 < 12 ? 'pm' : 'am'),
  )
}

/** Returns every way to split the normalized `phrase` into days and a time of day. Korean puts the days first. */
export function splitDayAndTime(phrase: string): ClockPhrase[] {
  const layouts = /[가-힣]/.test(phrase) ? [DAY_FIRST] : [DAY_FIRST, ...ENGLISH_LAYOUTS]
  return layouts.flatMap((layout) => {
    const groups = layout.exec(phrase)?.groups
    if (!groups) return []
    const hours = getHours(groups)
    const hasTime = Boolean(groups.hour ?? groups.period)
    return {
      days: hasTime ? (groups.days ?? '') : phrase,
      hours,
      minute: Number(groups.minute ?? 0),
      isInferred: !hasTime || hours.length > 1,
      repeats: Boolean(groups.repeat),
    }
  })
}
