/** Formats `timestamp` as YYYY-MM-DD in the local time zone. */
export function formatLocalDate(timestamp: number): string {
  const date = new Date(timestamp)
  const padNumber = (value: number): string => String(value).padStart(2, '0')
  return `${date.getFullYear()}-${padNumber(date.getMonth() + 1)}-${padNumber(date.getDate())}`
}

/** Formats `timestamp` as HH:MM in the local time zone. */
export const formatLocalTime = (timestamp: number): string => new Date(timestamp).toTimeString().slice(0, 5)
